/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile of waits, of every child that this thread starts from now on, and
 * of theirs. Each wait is timed by BPF on the scheduler's tracepoints.
 */
#ifndef QC_CMD_PROFILE_WAITING_H
#define QC_CMD_PROFILE_WAITING_H

#include "base/clock.h"
#include "cmd/profile/switches.h"

/* Step this often. The buffer holds about 28,000 turns. */
#define QC_WAITING_STEP (20 * QC_MSEC)

struct qc_waiting {
	struct waits_bpf *bpf;
	struct ring_buffer *ring;
	struct qc_switches switches;
	u64 began_ns;
	u64 step_ends_ns;
	bool out_of_memory;
};

/* Fills the zeroed @waits. After a success, qc_waiting_finish() must follow. */
int qc_waiting_start(struct qc_waiting *waiting, struct qc_waits *waits, struct qc_error *err);
void qc_waiting_step(struct qc_waiting *waiting);
int qc_waiting_finish(struct qc_waiting *waiting, struct qc_error *err);

#endif /* QC_CMD_PROFILE_WAITING_H */
