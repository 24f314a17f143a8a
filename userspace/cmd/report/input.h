/* SPDX-License-Identifier: GPL-2.0 */
/* What a report keeps of one file. Its size does not depend on the file's. */
#ifndef QC_CMD_REPORT_INPUT_H
#define QC_CMD_REPORT_INPUT_H

#include "cmd/latency/model.h"
#include "cmd/overhead/model.h"
#include "cmd/profile/file.h"
#include "cmd/report/series.h"
#include "diagnosis/finding.h"
#include "record/sweep.h"

enum qc_input_kind {
	QC_INPUT_RECORDING,
	QC_INPUT_TABLE, /* from compare --json, or a saved row */
	QC_INPUT_SWEEP,
	QC_INPUT_PROFILE,
	QC_INPUT_LATENCY,
	QC_INPUT_OVERHEAD,
	QC_NR_INPUT_KINDS,
};

extern const char *const qc_input_kind_names[QC_NR_INPUT_KINDS];

/**
 * struct qc_input - starts zeroed, but for the first
 * @redactor: if not NULL, all that is read passes through it
 * @name: the file's, made clean, and cut at the front if it is long
 * @kind: what it holds
 * @rows: of a table, or the one of a recording
 * @sweep: of a sweep
 * @profile: of a profile; its place and time are in @rows.row[0], uncounted
 * @latency: of a run of that command, with its place and time as for a profile
 * @overhead: of a run of that command
 * @findings: of a recording or a sweep
 * @series: this and the rest are of a recording
 * @hist: over all receive queues
 * @level: the lowest that it had
 * @queues_changed: the number of queues was not the same all the time
 * @ledger: over the whole time
 * @platform: likewise
 */
struct qc_input {
	struct qc_redactor *redactor;
	char name[QC_NAME_SIZE];
	enum qc_input_kind kind;
	struct qc_rows rows;
	struct qc_sweep *sweep;
	struct qc_profile_file profile;
	struct qc_latency *latency;
	struct qc_overhead *overhead;
	struct qc_findings findings;
	struct qc_series series;
	struct qc_hist hist[QC_NR_HISTS];
	enum qc_level level;
	bool queues_changed;
	struct qc_ledger ledger;
	struct qc_platform platform;
};

/* "-" is standard input. @input needs freeing even after a failure. */
int qc_input_load(struct qc_input *input, const char *path, struct qc_error *err);
void qc_input_free(struct qc_input *input);

/* A row that says where and when the file was taken, or NULL if none does. */
const struct qc_row *qc_input_origin(const struct qc_input *input);

#endif /* QC_CMD_REPORT_INPUT_H */
