// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "cmd/report/input.h"
#include "diagnosis/diagnose.h"
#include "record/codec.h"
#include "record/load.h"
#include "record/replay.h"

const char *const qc_input_kind_names[QC_NR_INPUT_KINDS] = {
	[QC_INPUT_RECORDING] = "recording", [QC_INPUT_TABLE] = "table",
	[QC_INPUT_SWEEP] = "sweep",	    [QC_INPUT_PROFILE] = "profile",
	[QC_INPUT_LATENCY] = "latency",	    [QC_INPUT_OVERHEAD] = "overhead",
};

static int take_step(void *data, const struct qc_snapshot *first, const struct qc_snapshot *last,
		     struct qc_error *err)
{
	struct qc_input *input = data;

	input->queues_changed |= first->port.setting[QC_SET_RX_QUEUES].n !=
				 last->port.setting[QC_SET_RX_QUEUES].n;
	return qc_series_add(&input->series, first, last, err);
}

static void add_hist(struct qc_hist *sum, const struct qc_hist *hist)
{
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		sum->bucket[i] += hist->bucket[i];
}

static void take_sum(struct qc_input *input, struct qc_snapshot *sum)
{
	unsigned int i, id;

	for (i = 0; i < sum->rx.count; i++)
		for (id = 0; id < QC_HIST_HANDLER_COST; id++)
			add_hist(&input->hist[id], &sum->rx.queue[i].hist[id]);
	input->hist[QC_HIST_HANDLER_COST] = sum->handler.cost;
	input->level = sum->level;
	input->ledger = sum->ledger;
	input->platform = sum->platform;
	sum->ledger = (struct qc_ledger){};
	sum->platform = (struct qc_platform){};
}

static int load_recording(struct qc_input *input, struct qc_lines *lines, struct qc_error *err)
{
	struct qc_replay replay = { .step = take_step, .data = input, .redactor = input->redactor };
	struct qc_row row;
	int ret = qc_replay_read(&replay, lines, err)			       ?:
			  qc_diagnose(&input->findings, &replay.interval, err) ?:
			  qc_replay_row(&row, &replay, err);

	if (!ret) {
		qc_rows_put(&input->rows, &row);
		take_sum(input, &replay.interval.sum);
	}
	qc_replay_free(&replay);
	return ret;
}

static int take_profile(struct qc_input *input, const json_t *json, const char *where,
			struct qc_error *err)
{
	struct qc_row *origin = input->rows.row;
	const char *bad = NULL;

	input->kind = QC_INPUT_PROFILE;
	qc_get_profile_file(&input->profile, json, &bad);
	origin->machine = qc_profile_run(&input->profile)->machine;
	origin->time_ns = qc_profile_run(&input->profile)->time_ns;
	origin->port = input->profile.hot.port;
	return qc_check_field(bad, where, err);
}

static int take_latency(struct qc_input *input, const json_t *json, const char *where,
			struct qc_error *err)
{
	const char *bad = NULL;

	input->kind = QC_INPUT_LATENCY;
	input->latency = calloc(1, sizeof(*input->latency));
	if (!input->latency)
		return qc_no_memory(err);
	qc_get_latency(input->latency, json, &bad);
	input->rows.row->machine = input->latency->machine;
	input->rows.row->port = input->latency->port;
	input->rows.row->time_ns = input->latency->time_ns;
	return qc_check_field(bad, where, err);
}

static int take_overhead(struct qc_input *input, const json_t *json, const char *where,
			 struct qc_error *err)
{
	const char *bad = NULL;

	input->kind = QC_INPUT_OVERHEAD;
	input->overhead = calloc(1, sizeof(*input->overhead));
	if (!input->overhead)
		return qc_no_memory(err);
	qc_get_overhead(input->overhead, json, &bad);
	return qc_check_field(bad, where, err);
}

static int take_document(struct qc_input *input, const json_t *json, const char *where,
			 struct qc_error *err)
{
	const char *bad = NULL;

	if (qc_is_profile(json))
		return take_profile(input, json, where, err);
	if (qc_line_is(json, "latency"))
		return take_latency(input, json, where, err);
	if (qc_line_is(json, "overhead"))
		return take_overhead(input, json, where, err);
	if (!qc_is_sweep(json) && !json_object_get(json, "paths"))
		return qc_bad_input(
			err,
			"%s has no measured rows; give a file from qcycles record, compare --json or sweep --json",
			where);
	if (!qc_is_sweep(json)) {
		input->kind = QC_INPUT_TABLE;
		qc_get_rows(&input->rows, json, &bad);
		return qc_check_field(bad, where, err);
	}
	input->kind = QC_INPUT_SWEEP;
	input->sweep = calloc(1, sizeof(*input->sweep));
	if (!input->sweep)
		return qc_no_memory(err);
	qc_get_sweep(input->sweep, json, &bad);
	if (!bad)
		qc_sweep_findings(&input->findings, input->sweep);
	return qc_check_field(bad, where, err);
}

static int load_lines(struct qc_input *input, struct qc_lines *lines, struct qc_error *err)
{
	int ret = qc_lines_next(lines, err);
	json_t *json;

	if (ret < 0)
		return -1;
	if (!ret || lines->text[0] != '{')
		return qc_bad_input(
			err,
			"'%s' is %s; give a file from qcycles record, compare --json or sweep --json",
			lines->name, ret || lines->hit_nul ? "not a qcycles file" : "empty");
	if (qc_starts_recording(lines))
		return load_recording(input, lines, err);
	json = qc_document_read(lines, err);
	if (!json)
		return -1;
	ret = qc_redact(input->redactor, json, err) ?:
		      take_document(input, json, QC_PATH("'%s'", lines->name), err);
	json_decref(json);
	return ret;
}

static void set_name(struct qc_input *input, const char *path)
{
	const size_t room = sizeof(input->name) - sizeof("...");
	const char *tail;

	if (!strcmp(path, "-"))
		path = "standard input";
	if (strlen(path) < sizeof(input->name)) {
		QC_TEXT_SET(input->name, path);
		return;
	}
	tail = path + strlen(path) - room;
	while ((*tail & 0xc0) == 0x80)
		tail++;
	QC_TEXT_SET(input->name, QC_PATH("...%s", tail));
}

int qc_input_load(struct qc_input *input, const char *path, struct qc_error *err)
{
	struct qc_lines lines;
	int ret;

	set_name(input, path);
	if (qc_lines_open(&lines, path, err))
		return -1;
	ret = load_lines(input, &lines, err);
	qc_lines_close(&lines);
	return ret;
}

void qc_input_free(struct qc_input *input)
{
	if (input->sweep)
		qc_sweep_free(input->sweep);
	free(input->sweep);
	qc_profile_file_free(&input->profile);
	if (input->latency)
		qc_latency_free(input->latency);
	free(input->latency);
	if (input->overhead)
		qc_overhead_free(input->overhead);
	free(input->overhead);
	qc_rows_free(&input->rows);
	qc_ledger_free(&input->ledger);
	qc_platform_free(&input->platform);
}

static const struct qc_row *newer(const struct qc_row *a, const struct qc_row *b)
{
	return b->time_ns > (a ? a->time_ns : 0) ? b : a;
}

const struct qc_row *qc_input_origin(const struct qc_input *input)
{
	const struct qc_row *origin = NULL;
	unsigned int i;

	if (input->kind == QC_INPUT_PROFILE || input->latency)
		return input->rows.row;
	if (input->overhead)
		return &input->overhead->row[QC_ON];
	for (i = 0; i < input->rows.count; i++)
		origin = newer(origin, &input->rows.row[i]);
	for (i = 0; input->sweep && i < input->sweep->count; i++)
		origin = newer(origin, &input->sweep->step[i].row);
	return origin;
}
