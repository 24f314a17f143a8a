/* SPDX-License-Identifier: GPL-2.0 */
/* What a table of rows must say besides its figures. */
#ifndef QC_VIEW_NOTES_H
#define QC_VIEW_NOTES_H

#include <stdio.h>

#include "record/row.h"

/* Where it was taken, and what a cycle means there. @lead starts the line. */
void qc_note_machine(FILE *out, const char *lead, const struct qc_machine *machine);

/*
 * The row's age, its drops by reason, its own notes, and the reason for each of
 * the figures in the mask @shown that is not measured.
 */
void qc_note_row(FILE *out, const char *label, const struct qc_row *row, u64 shown);

/* Only those reasons, for a row's or a queue's figures. */
void qc_note_unmeasured(FILE *out, const char *label, const struct qc_figure *figures, u64 shown);

/**
 * struct qc_unmeasured - goes through figures that are not measured, by reason
 * @figure: all of them
 * @left: the set of those that are still to be told of, if they are not measured
 * @why: the present reason
 * @names: the figures that have it
 */
struct qc_unmeasured {
	const struct qc_figure *figure;
	u64 left;
	const char *why;
	char names[QC_NR_FIGURES * 16];
};

/* False if there is no other reason. */
bool qc_next_unmeasured(struct qc_unmeasured *unmeasured,
			const char *(*name_of)(enum qc_figure_id id));

double qc_row_age(const struct qc_row *row);

#endif /* QC_VIEW_NOTES_H */
