/* SPDX-License-Identifier: GPL-2.0 */
/* Timing single packets through a port, on any driver. It changes nothing. */
#ifndef QC_CMD_LATENCY_TRACER_H
#define QC_CMD_LATENCY_TRACER_H

#include "cmd/latency/model.h"
#include "sys/link.h"

/**
 * struct qc_latency_options - what to time
 * @watched: the directions
 * @process: only the packets of this name or pid, or NULL
 * @port: only those from or to this TCP or UDP port, or 0
 * @share: of one CPU that tracing may take; with 1 it never pauses by choice
 * @slowest: how many packets to list, up to QC_MAX_SLOWEST
 */
struct qc_latency_options {
	bool watched[QC_NR_DIRECTIONS];
	const char *process;
	u16 port;
	double share;
	unsigned int slowest;
};

struct qc_tracer;

/* Starts to trace into @latency, which is zeroed. NULL on failure. */
struct qc_tracer *qc_tracer_start(struct qc_latency *latency, const struct qc_link *link,
				  const struct qc_latency_options *options, struct qc_error *err);

/* Does what is due, and says in @next when to call it again. */
int qc_tracer_step(struct qc_tracer *tracer, u64 *next, struct qc_error *err);

/* Waits for the packets on their way, completes the record, and frees @tracer. */
int qc_tracer_finish(struct qc_tracer *tracer, struct qc_error *err);

#endif /* QC_CMD_LATENCY_TRACER_H */
