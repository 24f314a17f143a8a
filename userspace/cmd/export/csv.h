/* SPDX-License-Identifier: GPL-2.0 */
/* Steps as CSV. What is not measured is an empty cell. */
#ifndef QC_CMD_EXPORT_CSV_H
#define QC_CMD_EXPORT_CSV_H

#include <stdio.h>

#include "record/live.h"

/**
 * struct qc_csv - starts zeroed, but for the first two
 * @out: where to
 * @ledger: a line for each line of the ledger, and not for each queue
 * @event: those that have columns
 * @nr_events: how many
 */
struct qc_csv {
	FILE *out;
	bool ledger;
	char event[QC_MAX_EVENTS][4 * QC_NAME_SIZE];
	unsigned int nr_events;
};

void qc_csv_begin(struct qc_csv *csv, const struct qc_events *events);
void qc_csv_step(const struct qc_csv *csv, const struct qc_live *live);

/* One cell, which a spreadsheet takes for text and never for a formula. */
void qc_csv_text(FILE *out, const char *text);

#endif /* QC_CMD_EXPORT_CSV_H */
