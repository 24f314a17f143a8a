/* SPDX-License-Identifier: GPL-2.0 */
/* Showing single polls. Both flush @out, and fail if it could not be written. */
#ifndef QC_CMD_TRACE_VIEW_H
#define QC_CMD_TRACE_VIEW_H

#include <stdio.h>

#include "base/error.h"
#include "cmd/trace/model.h"

/* In the Trace Event format, with a track for each queue and each CPU. */
int qc_view_timeline(FILE *out, const struct qc_trace *trace, struct qc_error *err);

/* A line for each queue, or the same as JSON. */
int qc_view_trace_summary(FILE *out, const struct qc_trace *trace, bool json, struct qc_error *err);

#endif /* QC_CMD_TRACE_VIEW_H */
