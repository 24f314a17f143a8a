/* SPDX-License-Identifier: GPL-2.0 */
/* drops.bpf.c, loaded and counting. */
#ifndef QC_SOURCE_DROPS_PROBES_H
#define QC_SOURCE_DROPS_PROBES_H

#include "base/stats.h"
#include "source/drops/sampler.h"

/**
 * struct qc_drop_probes - starts zeroed
 * @bpf: NULL if they cannot be had
 * @why_not: a literal
 * @sampler: by enum qc_probe_group
 * @reasons: the numbers of the kernel's reasons, by their names without the prefix
 * @functions: the addresses of those that have been named
 * @cost: the cycles that counting adds to an skb's drop
 */
struct qc_drop_probes {
	struct drops_bpf *bpf;
	const char *why_not;
	struct qc_drop_sampler sampler[QC_NR_PROBE_GROUPS];
	struct qc_stats reasons;
	struct qc_stats functions;
	u64 cost;
};

/* @port must outlive them, and they must not move. */
void qc_drop_probes_open(struct qc_drop_probes *probes, const char *port);
void qc_drop_probes_close(struct qc_drop_probes *probes);

/* Has each skb's first interface noted from now on, at a cost for every packet. */
void qc_drop_probes_follow(struct qc_drop_probes *probes);

/* False at the end of the list. */
bool qc_drop_probes_walk(struct qc_drop_probes *probes, struct qc_walk *walk);

/* NULL if the kernel has no name for it. */
const char *qc_drop_reason(const struct qc_drop_probes *probes, u32 reason);

/* It lasts until the next call. NULL for memory. */
const char *qc_drop_function(struct qc_drop_probes *probes, u64 address);

#endif /* QC_SOURCE_DROPS_PROBES_H */
