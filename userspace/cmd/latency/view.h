/* SPDX-License-Identifier: GPL-2.0 */
/* Packets' times by stage. */
#ifndef QC_CMD_LATENCY_VIEW_H
#define QC_CMD_LATENCY_VIEW_H

#include <stdio.h>

#include "cmd/latency/model.h"

int qc_view_latency(FILE *out, const struct qc_latency *latency, struct qc_error *err);

/* The parts that a page shows too. The texts are interned. */
extern const char *const qc_quantile_names[QC_NR_QUANTILES];
const char *qc_latency_queue_name(u16 queue);
const char *qc_packet_label(const struct qc_packet_times *times);
const char *qc_packet_outcome(const struct qc_packet_times *times);
void qc_note_direction(FILE *out, const struct qc_latency_direction *results,
		       enum qc_direction direction);
void qc_note_sampling(FILE *out, const struct qc_latency *latency);

static inline struct qc_figure qc_microseconds(struct qc_figure ns)
{
	ns.x /= 1000;
	return ns;
}

#endif /* QC_CMD_LATENCY_VIEW_H */
