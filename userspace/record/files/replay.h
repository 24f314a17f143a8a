/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a recording in one pass, with two snapshots in memory at a time. */
#ifndef QC_RECORD_FILES_REPLAY_H
#define QC_RECORD_FILES_REPLAY_H

#include "base/lines.h"
#include "record/files/recording.h"
#include "record/interval.h"
#include "record/privacy/redact.h"

/**
 * struct qc_replay - starts zeroed, but for the first three
 * @step: if not NULL, it is given each two snapshots that follow one another
 * @data: for @step
 * @redactor: if not NULL, each line passes through it
 * @interval: all steps, added up
 * @last: the newest snapshot
 * @snapshots: how many there were
 * @cut_short: the last line was broken, and is left out
 * @windows: it holds only this many stretches, each around a loss; or 0
 * @header: what holds for the next line
 */
struct qc_replay {
	int (*step)(void *data, const struct qc_snapshot *first, const struct qc_snapshot *last,
		    struct qc_error *err);
	void *data;
	struct qc_redactor *redactor;
	struct qc_interval interval;
	struct qc_snapshot last;
	unsigned long snapshots;
	bool cut_short;
	unsigned long windows;
	struct qc_header header;
};

/* Whether the line that has just been read starts a recording, not a table. */
bool qc_starts_recording(const struct qc_lines *lines);

/* Reads on from that line. @replay needs freeing even after a failure. */
int qc_replay_read(struct qc_replay *replay, struct qc_lines *lines, struct qc_error *err);

/* One step of that, for snapshots that are not lines of their own. */
int qc_replay_snapshot(struct qc_replay *replay, json_t *json, const char *where,
		       struct qc_error *err);

/* The row of the interval, with a note on what the recording lacks. */
int qc_replay_row(struct qc_row *row, const struct qc_replay *replay, struct qc_error *err);
void qc_replay_free(struct qc_replay *replay);

#endif /* QC_RECORD_FILES_REPLAY_H */
