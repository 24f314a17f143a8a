/* SPDX-License-Identifier: GPL-2.0 */
/* A table, for the terminal or for a page. */
#ifndef QC_OUT_TABLE_H
#define QC_OUT_TABLE_H

#include <stdio.h>

#include "base/array.h"
#include "base/text.h"
#include "base/value.h"
#include "out/wrap.h"

#define QC_MAX_COLUMNS 16

/* Starts zeroed, but for its first two members. */
struct qc_table {
	unsigned int left; /* how many columns of text come first */
	bool grouped; /* figures are written as 12,345.6 */
	QC_DECLARE_ARRAY(struct qc_table_line, line, nr_lines);
	unsigned int column;
	bool out_of_memory;
};

/* Starts a line. Cells then fill it from the left. */
void qc_table_line(struct qc_table *table);
qc_printf(2, 3) void qc_table_cell(struct qc_table *table, const char *format, ...);

/* "-" if it is not measured. */
void qc_table_figure(struct qc_table *table, struct qc_figure figure, int decimals);

/* Prints a blank line and the table, and frees it. */
int qc_table_print(struct qc_table *table, FILE *out, struct qc_error *err);

/* The same as HTML, with the first line as its heading. -1 for want of memory. */
int qc_table_html(struct qc_table *table, FILE *out);

#endif /* QC_OUT_TABLE_H */
