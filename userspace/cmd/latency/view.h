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
const char *qc_passage_packet(const struct qc_passage *passage);
const char *qc_passage_end(const struct qc_passage *passage);
void qc_note_way(FILE *out, const struct qc_latency_way *way, enum qc_direction direction);
void qc_note_sampling(FILE *out, const struct qc_latency *latency);

static inline struct qc_figure qc_microseconds(struct qc_figure ns)
{
	ns.x /= 1000;
	return ns;
}

#endif /* QC_CMD_LATENCY_VIEW_H */
