/* SPDX-License-Identifier: GPL-2.0 */
/* What XDP's tracepoints count, and the drivers' counters that hold the same. */
#ifndef QC_SOURCE_DROPS_XDP_H
#define QC_SOURCE_DROPS_XDP_H

#include "record/ledger/ledger.h"
#include "source/drops/counts.h"

/* The line that an XDP probe's @key belongs to. False if another probe has counted it. */
bool qc_xdp_line(struct qc_loss *line, const struct qc_drop_key *key);

/* Starts zeroed. */
struct qc_xdp_overlap {
	u64 aborted; /* counted by a probe, and not yet taken off a driver's counter */
	u64 failed;

	QC_DECLARE_ARRAY(struct qc_xdp_holder, holder, count);
};

/* Notes a rise, and marks its @line if the driver puts it in rx_dropped. */
void qc_xdp_overlap_add(struct qc_xdp_overlap *overlap, const struct qc_drop_rise *rise,
			struct qc_loss *line);

/* From the driver's lines, for each snapshot's @ledger in turn. Fails only for memory. */
int qc_xdp_overlap_take_off(struct qc_xdp_overlap *overlap, struct qc_ledger *ledger, bool sampled);
void qc_xdp_overlap_free(struct qc_xdp_overlap *overlap);

#endif /* QC_SOURCE_DROPS_XDP_H */
