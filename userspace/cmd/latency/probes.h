/* SPDX-License-Identifier: GPL-2.0 */
/* The probes of latency.bpf.c: putting them in, taking them out, their cost. */
#ifndef QC_CMD_LATENCY_PROBES_H
#define QC_CMD_LATENCY_PROBES_H

#include "cmd/latency/match.h"
#include "cmd/latency/watch.h"

struct qc_marker;

/* Their marks go to @matcher, whose @missing it fills. NULL on failure. */
struct qc_marker *qc_marker_load(const struct qc_link *link,
				 const struct qc_latency_options *options,
				 struct qc_matcher *matcher, struct qc_error *err);

/* Starts a window, with no room for packets yet. */
int qc_marker_attach(struct qc_marker *marker, struct qc_error *err);

/* Takes on up to @packets more. With -1, it only follows those that it has. */
void qc_marker_admit(struct qc_marker *marker, s64 packets);

/* Whether the room that was last given has run out. */
bool qc_marker_is_full(const struct qc_marker *marker);

/* Hands the marks so far to the matcher. Returns false if some were lost. */
bool qc_marker_read(struct qc_marker *marker);

/* Ends the window. The probes on functions stay, but do nothing. */
void qc_marker_rest(struct qc_marker *marker);

/* An estimate of all the CPU time that the probes have taken. */
u64 qc_marker_cost(struct qc_marker *marker);

/* Takes out each function's probe that lately took over @share of a CPU, if any. */
bool qc_marker_shed(struct qc_marker *marker, double share);

/* Accepts NULL. */
void qc_marker_free(struct qc_marker *marker);

#endif /* QC_CMD_LATENCY_PROBES_H */
