/* SPDX-License-Identifier: GPL-2.0 */
/* The result of "qcycles check". */
#ifndef QC_CMD_CHECK_VIEW_H
#define QC_CMD_CHECK_VIEW_H

#include "cmd/check/results.h"

int qc_view_checks(FILE *out, const struct qc_checks *checks, bool json, struct qc_error *err);

#endif /* QC_CMD_CHECK_VIEW_H */
