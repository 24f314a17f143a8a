/* SPDX-License-Identifier: GPL-2.0 */
/* A port's drops inside the kernel, by the kernel's reasons, as lines of the ledger. */
#ifndef QC_SOURCE_DROPS_DROPS_H
#define QC_SOURCE_DROPS_DROPS_H

#include "source/drops/cost.h"
#include "source/drops/held.h"
#include "source/drops/members.h"
#include "source/drops/reasons.h"
#include "source/drops/xdp.h"

/**
 * struct qc_kernel_drops - zeroed, and then qc_drop_feed_open() of @feed
 * @feed: what is in no line yet. With a @why_not, there is nothing to read
 * @lines: the totals
 * @held: by enum qc_holder
 * @overlap: with the driver's counters
 * @cost: of the probes
 */
struct qc_kernel_drops {
	struct qc_drop_feed feed;
	struct qc_ledger lines;
	struct qc_held held[QC_NR_HOLDERS];
	struct qc_xdp_overlap overlap;
	struct qc_drop_cost cost;
};

/**
 * struct qc_drops_reading - what else was read with the probes
 * @members: the port's, after qc_drop_probes_take()
 * @before: the same, at the reading before
 * @rise: by enum qc_holder, how much that counter has risen since then
 */
struct qc_drops_reading {
	const struct qc_members *members;
	const struct qc_members *before;
	struct qc_value rise[QC_NR_HOLDERS];
};

/*
 * After qc_drop_probes_take(). qc_protocols_read_late()'s and the interfaces' counters are read
 * between the two, and the others before. Fails only for memory.
 */
int qc_kernel_drops_fill(struct qc_kernel_drops *drops, const struct qc_drops_reading *reading,
			 struct qc_snapshot *snapshot);

void qc_kernel_drops_close(struct qc_kernel_drops *drops);

#endif /* QC_SOURCE_DROPS_DROPS_H */
