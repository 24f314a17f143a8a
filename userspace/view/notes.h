/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of rows must say besides its figures. */
#ifndef QC_VIEW_NOTES_H
#define QC_VIEW_NOTES_H

#include <stdio.h>

#include "record/row.h"

/* How a figure is headed and rounded. */
struct qc_label {
	const char *name;
	const char *unit;
	int decimals;
};

extern const struct qc_label qc_labels[QC_NR_FIGURES];

/* Where it was taken, and what a cycle means there. @lead starts the line. */
void qc_note_machine(FILE *out, const char *lead, const struct qc_machine *machine);

/*
 * The row's age, its drops by reason, its own notes, and the reason for each of
 * the figures in the mask @shown that is not measured.
 */
void qc_note_row(FILE *out, const char *label, const struct qc_row *row, u64 shown);

/* Only those reasons, for a row's or a queue's figures. */
void qc_note_unmeasured(FILE *out, const char *label, const struct qc_figure *figures, u64 shown);

#define QC_FIG_BIT(id) (1ULL << (id))

double qc_row_age(const struct qc_row *row);

#endif /* QC_VIEW_NOTES_H */
