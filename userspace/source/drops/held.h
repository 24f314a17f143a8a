/* SPDX-License-Identifier: GPL-2.0 */
/* Drops that the probes see, and that a counter of the kernel's holds too. */
#ifndef QC_SOURCE_DROPS_HELD_H
#define QC_SOURCE_DROPS_HELD_H

#include "record/ledger/ledger.h"
#include "source/drops/reasons.h"

/* By enum qc_holder: lines that have the counter's name, with the probes or without. */
extern const struct qc_loss qc_held_lines[QC_IN_MEM_ERRORS + 1];

/**
 * struct qc_held - starts zeroed
 * @own: the port's drops in this step, by the probes
 * @mixed: in this step, the counter had another's drops, or lacked some of the port's
 * @unclaimed: what the counter has, and no drop has been found for
 * @total: the port's drops so far
 * @probed: the same by the probes alone, which are a little ahead of the counter
 * @counted: the counter's
 * @offset: from @counted to @total, while only the port's drops are counted
 * @was_own: the step before had some
 * @was_pure: it was not mixed
 * @trusted: @total follows only the counter
 */
struct qc_held {
	u64 own;
	bool mixed;
	u64 unclaimed;
	u64 total;
	u64 probed;
	u64 counted;
	u64 offset;
	bool was_own;
	bool was_pure;
	bool trusted;
};

/*
 * Ends a step in which the counter rose by @rise. The probes tell whose the drops are,
 * and the counter is exact where they are @sampled. If no window caught any, they are left
 * @unclaimed. Returns whether @total rose by an estimate.
 */
bool qc_held_settle(struct qc_held *held, struct qc_value rise, bool sampled);

/* For a counter that has only some drops of a reason. It may be one step ahead of them. */
void qc_held_offer(struct qc_held *held, u64 rise);
u64 qc_held_claim(struct qc_held *held, u64 drops);

#endif /* QC_SOURCE_DROPS_HELD_H */
