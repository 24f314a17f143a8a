/* SPDX-License-Identifier: GPL-2.0 */
/* From threads' timeslices to the places in which they waited. */
#ifndef QC_CMD_PROFILE_WAITS_SUM_H
#define QC_CMD_PROFILE_WAITS_SUM_H

#include "cmd/profile/waits.h"
#include "cmd/profile/waits_timeslice.h"
#include "sys/kallsyms.h"

/* Starts zeroed, but for @waits, which has its tick, and @symbols. */
struct qc_waits_sum {
	struct qc_waits *waits;
	struct qc_kallsyms symbols;
	QC_DECLARE_ARRAY(struct qc_hist, hist, nr_hists); /* by place */
	struct qc_map numbers; /* of the places */
};

/* A timeslice that is not over counts until @now. Fails only for memory. */
int qc_waits_sum_add(struct qc_waits_sum *sum, const struct qc_timeslice *slice, u64 now);

/* Completes the waits, and frees the rest. */
void qc_waits_sum_finish(struct qc_waits_sum *sum);

/* What a call chain of the kernel's says about a wait. */
struct qc_chain {
	const struct qc_kallsym *frame[QC_WAIT_FRAMES]; /* the innermost first */
	unsigned int depth;
	unsigned int roles;
};

void qc_chain_read(struct qc_chain *chain, const struct qc_kallsyms *symbols,
		   const __u64 *addresses);

/* Fills the kind, function and call of a sleep, and if @waker, what ended it. */
void qc_chain_place(struct qc_wait_place *place, const struct qc_timeslice *slice,
		    const struct qc_chain *sleeper, const struct qc_chain *waker);

#endif /* QC_CMD_PROFILE_WAITS_SUM_H */
