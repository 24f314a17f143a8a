/* SPDX-License-Identifier: GPL-2.0 */
/* CPU use, which stands in for cycles when nothing timed the polls. */
#ifndef QC_VIEW_CPUS_H
#define QC_VIEW_CPUS_H

#include <stdio.h>

#include "record/row.h"

/* A table of the CPUs most used by softirqs, for each row that needs one. */
int qc_view_cpus(FILE *out, const struct qc_rows *rows, struct qc_error *err);

#endif /* QC_VIEW_CPUS_H */
