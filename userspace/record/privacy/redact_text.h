/* SPDX-License-Identifier: GPL-2.0 */
/* Finding addresses within text, for redact.c. Both fail only for memory. */
#ifndef QC_RECORD_PRIVACY_REDACT_TEXT_H
#define QC_RECORD_PRIVACY_REDACT_TEXT_H

#include "record/privacy/redact.h"

/* *@hidden is NULL if @text has nothing to hide, and else is to be freed. */
int qc_redact_text(struct qc_redactor *redactor, const char *text, char **hidden);

/* The kernel's addresses in an annotation's @instructions would undo KASLR. */
int qc_redact_code(json_t *instructions);

#endif /* QC_RECORD_PRIVACY_REDACT_TEXT_H */
