/* SPDX-License-Identifier: GPL-2.0 */
/* The three lines that a report opens with: what was lost, why, and what to do. */
#ifndef QC_CMD_REPORT_SUMMARY_H
#define QC_CMD_REPORT_SUMMARY_H

#include "view/report.h"

/* @report has at least one input. */
void qc_put_summary(FILE *out, const struct qc_report *report);
json_t *qc_summary_json(const struct qc_report *report);

#endif /* QC_CMD_REPORT_SUMMARY_H */
