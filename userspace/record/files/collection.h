/* SPDX-License-Identifier: GPL-2.0 */
/* What qcycles collect saves: one line for each port (docs/formats.md). */
#ifndef QC_RECORD_FILES_COLLECTION_H
#define QC_RECORD_FILES_COLLECTION_H

#include "record/files/replay.h"
#include "record/profile/profile.h"

/* A port's line, without snapshots yet. */
json_t *qc_collection_begin(const struct qc_snapshot *first);
void qc_collection_add(json_t *line, const struct qc_snapshot *snapshot);

/* Takes out what names the machine or its peers, writes @line and frees it. */
int qc_collection_write(FILE *out, json_t *line, const struct qc_profile *profile,
			struct qc_redactor *redactor, struct qc_error *err);

/* Whether the line that has just been read is of a collection. */
bool qc_starts_collection(const struct qc_lines *lines);

/* Reads that line as a recording, and its zeroed @profile. Both need freeing even after a failure. */
int qc_collection_replay(struct qc_replay *replay, struct qc_profile *profile,
			 const struct qc_lines *lines, struct qc_error *err);

#endif /* QC_RECORD_FILES_COLLECTION_H */
