// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "record/files/load.h"
#include "record/files/replay.h"
#include "record/json/codec.h"
#include "record/profile/profile.h"

static int load_recording(struct qc_rows *rows, struct qc_lines *lines, struct qc_error *err)
{
	struct qc_replay replay = {};
	struct qc_row row;
	int ret = qc_replay_read(&replay, lines, err) ?: qc_replay_row(&row, &replay, err);

	if (!ret)
		qc_rows_put(rows, &row);
	qc_replay_free(&replay);
	return ret;
}

/* Hands jansson the current line and those after it. */
struct feed {
	struct qc_lines *lines;
	struct qc_error *err;
	size_t at;
	size_t total;
	bool failed;
};

static size_t feed_parser(void *buffer, size_t size, void *data)
{
	struct feed *feed = data;
	struct qc_lines *lines = feed->lines;

	if (feed->at == lines->length) {
		int more = qc_lines_next(lines, feed->err);

		feed->at = 0;
		feed->total += lines->length;
		if (feed->total > QC_MAX_LINE)
			more = qc_bad_input(
				feed->err,
				"'%s' is a table of more than %d MiB; give a file that qcycles wrote",
				lines->name, QC_MAX_LINE_MIB);
		feed->failed = more < 0;
		if (more <= 0)
			return 0;
	}
	size = qc_clamp((s64)size, lines->length - feed->at);
	memcpy(buffer, lines->text + feed->at, size);
	feed->at += size;
	return size;
}

json_t *qc_document_read(struct qc_lines *lines, struct qc_error *err)
{
	struct feed feed = { .lines = lines, .err = err };
	const char *where = QC_PATH("'%s'", lines->name);
	json_error_t fault;
	json_t *json = qc_json_parse_from(feed_parser, &feed, JSON_REJECT_DUPLICATES, &fault);

	if (!feed.failed && !json)
		(void)qc_bad_input(
			err,
			"%s is neither a whole recording nor a table: %s; copy it again, with its first line",
			where, fault.text);
	if (json && !feed.failed && !qc_check_format(json, where, err))
		return json;
	json_decref(json);
	return NULL;
}

static int get_table(struct qc_rows *rows, const json_t *json, const char *name,
		     struct qc_error *err)
{
	const char *type = json_string_value(json_object_get(json, "type")), *bad = NULL;

	if (qc_is_profile(json))
		return qc_bad_input(
			err,
			"'%s' is a profile; give it to qcycles profile, with --input or --diff",
			name);
	if (type && !json_object_get(json, "paths"))
		return qc_bad_input(
			err,
			"'%s' has the type '%s', and no table of rows; give it to qcycles report",
			name, type);
	qc_get_rows(rows, json, &bad);
	return qc_check_field(bad, QC_PATH("'%s'", name), err);
}

static int load_table(struct qc_rows *rows, struct qc_lines *lines, struct qc_error *err)
{
	json_t *json = qc_document_read(lines, err);
	int ret;

	if (!json)
		return -1;
	ret = get_table(rows, json, lines->name, err);
	json_decref(json);
	return ret;
}

int qc_rows_read(struct qc_rows *rows, struct qc_lines *lines, struct qc_error *err)
{
	int ret = qc_starts_recording(lines) ? load_recording(rows, lines, err) :
					       load_table(rows, lines, err);

	if (ret)
		qc_rows_free(rows);
	return ret;
}

int qc_rows_load(struct qc_rows *rows, const char *path, struct qc_error *err)
{
	struct qc_lines lines;
	int ret;

	if (qc_lines_open(&lines, path, err))
		return -1;
	ret = qc_lines_next(&lines, err);
	if (ret > 0)
		ret = qc_rows_read(rows, &lines, err);
	else if (!ret)
		ret = qc_bad_input(err, "'%s' is empty; delete it", path);
	qc_lines_close(&lines);
	return ret;
}
