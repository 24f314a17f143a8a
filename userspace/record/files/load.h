/* SPDX-License-Identifier: GPL-2.0 */
/* Reading what qcycles wrote. record/files/replay.h gives more of a recording. */
#ifndef QC_RECORD_FILES_LOAD_H
#define QC_RECORD_FILES_LOAD_H

#include "base/lines.h"
#include "record/row.h"

/*
 * Fills zeroed @rows from a recording, a saved row or a --json table. A
 * recording is streamed, and gives one row. "-" is standard input.
 */
int qc_rows_load(struct qc_rows *rows, const char *path, struct qc_error *err);

/* The same, for a file whose first line has just been read. */
int qc_rows_read(struct qc_rows *rows, struct qc_lines *lines, struct qc_error *err);

/* Any --json output, from its first line, with its format checked; or NULL. */
json_t *qc_document_read(struct qc_lines *lines, struct qc_error *err);

#endif /* QC_RECORD_FILES_LOAD_H */
