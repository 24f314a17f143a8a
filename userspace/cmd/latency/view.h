/* SPDX-License-Identifier: GPL-2.0 */
/* Packets' times by stage. */
#ifndef QC_CMD_LATENCY_VIEW_H
#define QC_CMD_LATENCY_VIEW_H

#include <stdio.h>

#include "cmd/latency/model.h"
#include "out/table.h"

int qc_view_latency(FILE *out, const struct qc_latency *latency, struct qc_error *err);

/* The parts that a page shows too. The tables start empty. */
extern const char *const qc_quantile_names[QC_NR_QUANTILES];
void qc_latency_queues(struct qc_table *table, const struct qc_latency *latency,
		       enum qc_direction direction);
void qc_latency_slowest(struct qc_table *table, const struct qc_latency *latency,
			enum qc_direction direction);
void qc_note_direction(FILE *out, const struct qc_latency_direction *results,
		       enum qc_direction direction);
void qc_note_sampling(FILE *out, const struct qc_latency *latency);

static inline struct qc_figure qc_microseconds(struct qc_figure ns)
{
	ns.x /= 1000;
	return ns;
}

#endif /* QC_CMD_LATENCY_VIEW_H */
