/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a page in which no text can become markup. */
#ifndef QC_OUT_HTML_H
#define QC_OUT_HTML_H

#include <stdio.h>

#include "base/text.h"
#include "base/value.h"

/*
 * As fprintf(), for %s, %u, %f and %%, with a precision for %f. @markup is a
 * literal, and each %s is escaped, in text and in a quoted attribute alike.
 */
qc_printf(2, 3) void qc_html(FILE *out, const char *markup, ...);

/* Short texts are returned by value, and last to the end of the statement. */
struct qc_word {
	char text[192];
};

qc_printf(1, 2) struct qc_word qc_word(const char *format, ...);

/* "12,345.6". */
struct qc_word qc_grouped(double x, int decimals);

/* The same, or "-" if it is not measured. */
struct qc_word qc_figure_word(struct qc_figure figure, int decimals);

/* "1.5k", for an axis. */
struct qc_word qc_brief(double x);

/* "250 ms", "8.5 min". */
struct qc_word qc_duration(u64 ns);

/* "2026-12-25 09:30:00 UTC". */
struct qc_word qc_date(u64 time_ns);

/* Gathers what the terminal's views write with qc_paragraph(), as a list. */
struct qc_notes {
	FILE *out;
	char *text;
	size_t size;
};

/* Each is -1 for want of memory. */
int qc_notes_begin(struct qc_notes *notes);
int qc_notes_end(struct qc_notes *notes, FILE *page);

#endif /* QC_OUT_HTML_H */
