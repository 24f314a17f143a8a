/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_VIEW_FINDINGS_H
#define QC_VIEW_FINDINGS_H

#include "diagnosis/finding.h"

/* The sentence that stands in for an empty list. */
const char *qc_no_findings(const struct qc_findings *findings);

/* A blank line, then the numbered findings or qc_no_findings(). */
void qc_print_finding_list(FILE *out, const struct qc_findings *findings);

/* A whole diagnosis: its basis, the loss, the findings and what is missing. */
int qc_view_findings(FILE *out, const struct qc_findings *findings, bool json,
		     struct qc_error *err);

/* A text may end in ": COMMAND". Returns that colon, or NULL. */
const char *qc_command_mark(const char *text);

#endif /* QC_VIEW_FINDINGS_H */
