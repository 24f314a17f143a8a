/* SPDX-License-Identifier: GPL-2.0 */
/* What a module or a setting costs. */
#ifndef QC_CMD_OVERHEAD_VIEW_H
#define QC_CMD_OVERHEAD_VIEW_H

#include <stdio.h>

#include "cmd/overhead/model.h"

int qc_view_overhead(FILE *out, const struct qc_overhead *overhead, struct qc_error *err);

/* The parts that a page shows too. The texts are interned. */
const char *qc_overhead_subject(const struct qc_overhead *overhead);
const char *qc_overhead_verdict(const struct qc_overhead *overhead);
void qc_note_overhead(FILE *out, const struct qc_overhead *overhead);

#endif /* QC_CMD_OVERHEAD_VIEW_H */
