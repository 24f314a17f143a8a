/* SPDX-License-Identifier: GPL-2.0 */
/* Single polls of a port's receive queues. */
#ifndef QC_CMD_TRACE_MODEL_H
#define QC_CMD_TRACE_MODEL_H

#include "record/snapshot.h"

/* Their timeline is about 120 MB, which a browser can still open. */
#define QC_MAX_POLLS 250000

/* Times are readings of the TSC. */
struct qc_traced_poll {
	u64 irq; /* 0 if no interrupt led to it */
	u64 start;
	u64 end;
	u64 previous_end; /* of its queue's last poll in the trace, or 0 */
	unsigned int queue;
	unsigned int cpu;
	unsigned int packets;
	bool after_gap; /* polls may be missing since @previous_end */
};

/* What one queue's polls add up to. Lengths are in cycles. */
struct qc_traced_queue {
	u64 polls;
	u64 packets;
	u64 gaps;
	struct qc_value longest_poll;
	struct qc_value longest_wait; /* from an interrupt to its poll */
	u64 last_end;
};

/**
 * struct qc_trace - starts zeroed
 * @machine: where it was taken
 * @port: on what
 * @tsc_khz: not 0
 * @poll: each queue's are in order
 * @count: how many
 * @full: later ones were left out, for QC_MAX_POLLS
 * @origin: the earliest time in @poll
 * @queue: by index
 */
struct qc_trace {
	struct qc_machine machine;
	struct qc_port port;
	u64 tsc_khz;
	struct qc_traced_poll *poll;
	unsigned int count;
	bool full;
	u64 origin;
	struct qc_traced_queue queue[QC_MAX_QUEUES];
};

/* Fills in @previous_end. Fails only for memory. */
int qc_trace_add(struct qc_trace *trace, struct qc_traced_poll poll);
void qc_trace_free(struct qc_trace *trace);

#endif /* QC_CMD_TRACE_MODEL_H */
