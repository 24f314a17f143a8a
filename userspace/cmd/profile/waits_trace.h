/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile of waits, of every child that this thread starts from now on, and
 * of theirs. Each wait is timed by BPF on the scheduler's tracepoints.
 */
#ifndef QC_CMD_PROFILE_WAITS_TRACE_H
#define QC_CMD_PROFILE_WAITS_TRACE_H

#include "base/clock.h"
#include "cmd/profile/waits_sum.h"

/* Step this often. The buffer holds about 28,000 timeslices. */
#define QC_WAITS_STEP (20 * QC_MSEC)

struct qc_waits_trace {
	struct waits_bpf *bpf;
	struct ring_buffer *ring;
	struct qc_waits_sum sum;
	u64 began_ns;
	u64 step_ends_ns;
	bool out_of_memory;
};

/* Fills the zeroed @waits. After a success, qc_waits_trace_finish() must follow. */
int qc_waits_trace_start(struct qc_waits_trace *trace, struct qc_waits *waits,
			 struct qc_error *err);
void qc_waits_trace_step(struct qc_waits_trace *trace);
int qc_waits_trace_finish(struct qc_waits_trace *trace, struct qc_error *err);

#endif /* QC_CMD_PROFILE_WAITS_TRACE_H */
