/* SPDX-License-Identifier: GPL-2.0 */
/* Figures that set the rows of several files against each other. */
#ifndef QC_VIEW_BARS_H
#define QC_VIEW_BARS_H

#include "view/costs.h"
#include "view/report.h"

/* A row, the file that it is from, and its place on an axis if there is one. */
struct qc_entry {
	const struct qc_row *row;
	const struct qc_input *input;
	unsigned int value;
};

/* Moves the entries that are @alike the first to the front, and counts them. */
unsigned int qc_gather_alike(struct qc_entry *entries, unsigned int count,
			     bool (*alike)(const struct qc_row *a, const struct qc_row *b));

/* The figures of @bars, and all that must be said of their rows. -1 for memory. */
int qc_explain_bars(FILE *out, const struct qc_bar *bars, const struct qc_entry *entries,
		    unsigned int count, const struct qc_bar *base, const char *heading);

#endif /* QC_VIEW_BARS_H */
