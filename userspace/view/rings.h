/* SPDX-License-Identifier: GPL-2.0 */
/* What explains a ring's overflow, for the rows that had or neared one. */
#ifndef QC_VIEW_RINGS_H
#define QC_VIEW_RINGS_H

#include <stdio.h>

#include "record/row.h"

/* Both print nothing for rows whose rings coped. */
int qc_view_rings(FILE *out, const struct qc_rows *rows, struct qc_error *err);
void qc_note_rings(FILE *out, const struct qc_row *row);

#endif /* QC_VIEW_RINGS_H */
