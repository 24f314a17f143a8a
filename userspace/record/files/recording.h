/* SPDX-License-Identifier: GPL-2.0 */
/* A recording: a header, then one snapshot a line (docs/formats.md). */
#ifndef QC_RECORD_FILES_RECORDING_H
#define QC_RECORD_FILES_RECORDING_H

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"
#include "record/snapshot.h"

/* Of recordings, saved rows and all --json output. */
#define QC_FORMAT 1

/*
 * Each writes one whole line and flushes it. The header takes only the machine,
 * the port and the TSC's rate from @snapshot, and does not count as one.
 */
int qc_recording_write_header(FILE *out, const struct qc_snapshot *snapshot, struct qc_error *err);
int qc_recording_write(FILE *out, const struct qc_snapshot *snapshot, struct qc_error *err);

/* Set in a snapshot's line if the time since the line before was not kept. */
#define QC_NEW_WINDOW "new_window"
#define QC_WINDOWS_NOTE "the recording holds only the seconds around its losses"

/* A writer that does not repeat the platform's set-up. Zeroed but for @out. */
struct qc_recording {
	FILE *out;
	json_t *setup;
	u64 setup_id;
	unsigned int lines_without;
};

/* Takes over @line, which is from qc_snapshot_json(). */
int qc_recording_append(struct qc_recording *recording, json_t *line, struct qc_error *err);
void qc_recording_free(struct qc_recording *recording);

/* What a header says, and so holds for each snapshot after it. */
struct qc_header {
	struct qc_machine machine;
	struct qc_value tsc_khz;
	json_t *platform; /* the last that had its set-up, or NULL */
};

/* Gives @line the set-up that its writer left out. */
void qc_recording_recall_setup(struct qc_header *header, json_t *line);

/* Readers of parsed lines. @where names the line, for an error. */
int qc_check_format(const json_t *json, const char *where, struct qc_error *err);
int qc_check_field(const char *bad, const char *where, struct qc_error *err);
bool qc_line_is(const json_t *json, const char *type);
int qc_recording_read_header(struct qc_header *header, const json_t *json, const char *where,
			     struct qc_error *err);
int qc_recording_read(struct qc_snapshot *snapshot, const struct qc_header *header,
		      const json_t *json, const char *where, struct qc_error *err);

#endif /* QC_RECORD_FILES_RECORDING_H */
