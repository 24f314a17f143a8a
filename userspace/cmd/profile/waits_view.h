/* SPDX-License-Identifier: GPL-2.0 */
/* A profile of waits, as text. */
#ifndef QC_CMD_PROFILE_WAITS_VIEW_H
#define QC_CMD_PROFILE_WAITS_VIEW_H

#include "cmd/profile/waits.h"
#include "out/table.h"

int qc_view_waits(FILE *out, const struct qc_waits *waits, unsigned int top, struct qc_error *err);

/* Its parts, which a page shows too. The table starts zeroed. */
void qc_waits_heading(FILE *out, const struct qc_waits *waits);
void qc_waits_list(struct qc_table *table, const struct qc_waits *waits, unsigned int top);
void qc_waits_notes(FILE *out, const struct qc_waits *waits);

#endif /* QC_CMD_PROFILE_WAITS_VIEW_H */
