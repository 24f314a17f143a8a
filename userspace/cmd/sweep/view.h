/* SPDX-License-Identifier: GPL-2.0 */
/* Showing a sweep. */
#ifndef QC_CMD_SWEEP_VIEW_H
#define QC_CMD_SWEEP_VIEW_H

#include <stdio.h>

#include "record/sweep/sweep.h"

/*
 * Prints the cost by stage at each step, what tells the causes apart, and the
 * findings; or all that as JSON. Returns QC_FINDING, QC_DONE or -1.
 */
int qc_view_sweep(FILE *out, const struct qc_sweep *sweep, bool json, struct qc_error *err);

#endif /* QC_CMD_SWEEP_VIEW_H */
