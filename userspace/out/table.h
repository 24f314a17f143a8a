/* SPDX-License-Identifier: GPL-2.0 */
/* The one table renderer, and the notes that go under a table. */
#ifndef QC_OUT_TABLE_H
#define QC_OUT_TABLE_H

#include <stdio.h>

#include "base/array.h"
#include "base/text.h"
#include "base/value.h"
#include "out/wrap.h"

#define QC_MAX_COLUMNS 16

/* Starts zeroed, but for @left: how many columns of text come first. */
struct qc_table {
	unsigned int left;
	QC_DECLARE_ARRAY(struct qc_table_line, line, nr_lines);
	unsigned int column;
	bool out_of_memory;
};

/* Starts a line. Cells then fill it from the left. */
void qc_table_line(struct qc_table *table);
qc_printf(2, 3) void qc_table_cell(struct qc_table *table, const char *format, ...);

/* "-" if it is not measured. */
void qc_table_figure(struct qc_table *table, struct qc_figure figure, int decimals);

/* For other renderers: a cell's text, which is "" if it was never filled. */
const char *qc_table_text(const struct qc_table *table, unsigned int line, unsigned int column);

/* Prints a blank line and the table, and frees it. */
int qc_table_print(struct qc_table *table, FILE *out, struct qc_error *err);

#endif /* QC_OUT_TABLE_H */
