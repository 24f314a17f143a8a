/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a file of any kind into a report. */
#ifndef QC_CMD_REPORT_INPUT_H
#define QC_CMD_REPORT_INPUT_H

#include "record/privacy/redact.h"
#include "view/report.h"

/* Each port of a collection counts. */
#define QC_MAX_INPUTS 256

/*
 * Adds to @report, which starts zeroed, and needs freeing even after a failure.
 * "-" is standard input. All that is read passes through @redactor, if there is one.
 */
int qc_report_load(struct qc_report *report, const char *path, struct qc_redactor *redactor,
		   struct qc_error *err);

/* After all are loaded, since one may be named for the host of another. */
int qc_report_name_inputs(struct qc_report *report, struct qc_redactor *redactor,
			  struct qc_error *err);

void qc_report_free(struct qc_report *report);

/* @path made clean, and cut at the front if it is long. */
struct qc_word qc_file_label(const char *path);

/* "recording", "collection", "sweep" and so on. */
const char *qc_input_type(const struct qc_input *input);

/* False if no cause could be looked for, so that having no findings says nothing. */
bool qc_input_is_diagnosed(const struct qc_input *input);

#endif /* QC_CMD_REPORT_INPUT_H */
