// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "cmd/report/input.h"
#include "cmd/report/recording.h"
#include "record/files/collection.h"
#include "record/files/load.h"
#include "record/files/replay.h"
#include "record/json/codec.h"

#define WHAT_IT_READS \
	"give a file from qcycles record or collect, or a measurement's --json; qcycles doctor reads pasted text"

static void get_table(struct qc_input *input, const json_t *json, const char **bad)
{
	struct qc_rows *rows = input->model;
	unsigned int i;

	qc_get_rows(rows, json, bad);
	input->rows = rows;
	for (i = 0; i < rows->count; i++)
		qc_input_add_run(input, &rows->row[i],
				 qc_intern("path %s", qc_path_names[rows->row[i].path]));
}

static void free_table(void *rows)
{
	qc_rows_free(rows);
}

/* From compare --json, or a saved row. It has no "type". */
static const struct qc_input_kind table_kind = {
	.name = "table",
	.size = sizeof(struct qc_rows),
	.get = get_table,
	.free = free_table,
	.undiagnosed = "a table has no counters to diagnose",
};

static const struct qc_input_kind *kind_of(const json_t *json)
{
	const struct qc_input_kind *const *at;

	for (at = qc_input_kinds; at < qc_input_kinds_end; at++)
		if (qc_line_is(json, (*at)->type))
			return *at;
	return json_object_get(json, "paths") ? &table_kind : NULL;
}

/* A file while it is read. */
struct file {
	struct qc_report *report;
	const char *path;
	struct qc_lines lines;
	struct qc_redactor *redactor;
};

static struct qc_input *add_input(struct file *file, const struct qc_input_kind *kind,
				  struct qc_error *err)
{
	struct qc_report *report = file->report;
	void *model;

	if (report->count == QC_MAX_INPUTS) {
		(void)qc_bad_input(err, "with '%s' there are over %d files and ports; give fewer",
				   file->lines.name, QC_MAX_INPUTS);
		return NULL;
	}
	if (!report->input)
		report->input = calloc(QC_MAX_INPUTS, sizeof(*report->input));
	model = report->input ? calloc(1, kind->size) : NULL;
	if (!model) {
		(void)qc_no_memory(err);
		return NULL;
	}
	report->input[report->count] =
		(struct qc_input){ .path = file->path, .kind = kind, .model = model };
	return &report->input[report->count++];
}

static int take_document(struct file *file, const json_t *json, struct qc_error *err)
{
	const char *where = QC_PATH("'%s'", file->lines.name), *bad = NULL;
	const struct qc_input_kind *kind = kind_of(json);
	struct qc_input *input;

	if (!kind)
		return qc_bad_input(err, "%s has no measured rows; " WHAT_IT_READS, where);
	input = add_input(file, kind, err);
	if (!input)
		return -1;
	kind->get(input, json, &bad);
	if (qc_check_field(bad, where, err))
		return -1;
	if (!kind->diagnose)
		return 0;
	input->findings = calloc(1, sizeof(*input->findings));
	return input->findings ? kind->diagnose(input, err) : qc_no_memory(err);
}

static int read_document(struct file *file, struct qc_error *err)
{
	json_t *json = qc_document_read(&file->lines, err);
	int ret;

	if (!json)
		return -1;
	ret = qc_redact(file->redactor, json, err) ?: take_document(file, json, err);
	json_decref(json);
	return ret;
}

static int read_recording(struct file *file, bool collected, struct qc_error *err)
{
	struct qc_input *input = add_input(file, &qc_recording_kind, err);

	return input ? qc_recorded_read(input, &file->lines, collected, file->redactor, err) : -1;
}

static int read_collection(struct file *file, struct qc_error *err)
{
	int ret;

	do {
		ret = read_recording(file, true, err) ?: qc_lines_next(&file->lines, err);
	} while (ret > 0);
	return ret;
}

static int read_file(struct file *file, struct qc_error *err)
{
	struct qc_lines *lines = &file->lines;
	int ret = qc_lines_next(lines, err);

	if (ret < 0)
		return -1;
	if (!ret || lines->text[0] != '{')
		return qc_bad_input(err, "'%s' is %s; " WHAT_IT_READS, lines->name,
				    ret || lines->hit_nul ? "not a qcycles file" : "empty");
	if (qc_starts_collection(lines))
		return read_collection(file, err);
	if (qc_starts_recording(lines))
		return read_recording(file, false, err);
	return read_document(file, err);
}

int qc_report_load(struct qc_report *report, const char *path, struct qc_redactor *redactor,
		   struct qc_error *err)
{
	struct file file = { .report = report, .path = path, .redactor = redactor };
	int ret;

	if (qc_lines_open(&file.lines, path, err))
		return -1;
	ret = read_file(&file, err);
	qc_lines_close(&file.lines);
	return ret;
}

void qc_report_free(struct qc_report *report)
{
	struct qc_input *input;

	qc_for_each_input(input, report) {
		if (input->kind->free)
			input->kind->free(input->model);
		free(input->model);
		free(input->findings);
	}
	free(report->input);
}

static bool is_collected(const struct qc_input *input)
{
	const struct qc_recorded *recorded = input->model;

	return input->kind == &qc_recording_kind && recorded->collected;
}

const char *qc_input_type(const struct qc_input *input)
{
	return is_collected(input) ? "collection" : input->kind->name;
}

bool qc_input_is_diagnosed(const struct qc_input *input)
{
	const struct qc_findings *findings = input->findings;

	if (!findings || !findings->environment)
		return false;
	return findings->count || !input->rows || !input->rows->row->absent;
}

static const char *path_or_stdin(const char *path)
{
	return strcmp(path, "-") != 0 ? path : "standard input";
}

struct qc_word qc_file_label(const char *path)
{
	const char *tail;

	if (strlen(path) < QC_NAME_SIZE)
		return qc_word("%s", path_or_stdin(path));
	tail = path + strlen(path) - (QC_NAME_SIZE - sizeof("..."));
	while ((*tail & 0xc0) == 0x80)
		tail++;
	return qc_word("...%s", tail);
}

static bool has_namesake(const struct qc_report *report, const struct qc_input *input)
{
	const struct qc_input *other;

	for (other = report->input; other < input; other++)
		if (!strcmp(other->name, input->name))
			return true;
	return false;
}

int qc_report_name_inputs(struct qc_report *report, struct qc_redactor *redactor,
			  struct qc_error *err)
{
	struct qc_input *input;
	unsigned int copy;

	qc_for_each_input(input, report) {
		struct qc_word name = qc_file_label(input->path);

		if (redactor &&
		    qc_redact_file_name(redactor, name.text, QC_NAME_SIZE - sizeof(" (256)"),
					path_or_stdin(input->path)))
			return qc_no_memory(err);
		if (is_collected(input))
			name = qc_word("%s, %.32s", name.text, input->rows->row->port.name);
		QC_TEXT_SET(input->name, name.text);
		for (copy = 2; redactor && has_namesake(report, input); copy++)
			QC_TEXT_SET(input->name, QC_PATH("%s (%u)", name.text, copy));
	}
	return 0;
}
