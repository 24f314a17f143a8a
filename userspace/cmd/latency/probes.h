/* SPDX-License-Identifier: GPL-2.0 */
/* The probes of latency.bpf.c: putting them in, taking them out, their cost. */
#ifndef QC_CMD_LATENCY_PROBES_H
#define QC_CMD_LATENCY_PROBES_H

#include "cmd/latency/match.h"
#include "cmd/latency/tracer.h"

struct qc_latency_probes;

/* Their events go to @matcher, whose @missing it fills. NULL on failure. */
struct qc_latency_probes *qc_latency_probes_load(const struct qc_link *link,
						 const struct qc_latency_options *options,
						 struct qc_matcher *matcher, struct qc_error *err);

/* Starts a window, with no room for packets yet. */
int qc_latency_probes_attach(struct qc_latency_probes *probes, struct qc_error *err);

/* Takes on up to @packets more. With -1, it only follows those that it has. */
void qc_latency_probes_admit(struct qc_latency_probes *probes, s64 packets);

/* Whether the room that was last given has run out. */
bool qc_latency_probes_is_full(const struct qc_latency_probes *probes);

/* Hands the events so far to the matcher. Returns false if some were lost. */
bool qc_latency_probes_read(struct qc_latency_probes *probes);

/* Ends the window. The probes on functions stay, but do nothing. */
void qc_latency_probes_rest(struct qc_latency_probes *probes);

/* An estimate of all the CPU time that the probes have taken. */
u64 qc_latency_probes_cost(struct qc_latency_probes *probes);

/* Takes out each function's probe that lately took over @share of a CPU, if any. */
bool qc_latency_probes_shed(struct qc_latency_probes *probes, double share);

/* Accepts NULL. */
void qc_latency_probes_free(struct qc_latency_probes *probes);

#endif /* QC_CMD_LATENCY_PROBES_H */
