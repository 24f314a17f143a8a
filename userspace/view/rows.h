/* SPDX-License-Identifier: GPL-2.0 */
/* Showing rows: one alone, or the paths side by side. */
#ifndef QC_VIEW_ROWS_H
#define QC_VIEW_ROWS_H

#include <stdio.h>

#include "record/row.h"

/*
 * Prints where the rows were taken, their table, their queues and the notes;
 * or all that as one JSON object. A DPDK row among others adds the ratios to
 * it. Flushes @out, and fails if it could not be written.
 */
int qc_view_rows(FILE *out, const struct qc_rows *rows, bool json, struct qc_error *err);

/* That object, for a command with more to say. */
json_t *qc_rows_view_json(const struct qc_rows *rows);

#endif /* QC_VIEW_ROWS_H */
