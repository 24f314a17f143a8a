// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "cmd/profile/file.h"
#include "record/files/load.h"
#include "record/files/recording.h"
#include "record/files/replay.h"
#include "record/privacy/host.h"

void qc_get_profile_file(struct qc_profile_file *file, const json_t *json, const char **bad)
{
	file->of_waits = qc_line_is(json, QC_WAITS_TYPE);
	if (file->of_waits)
		qc_get_waits(&file->waits, json, bad);
	else
		qc_get_hotspots(&file->hot, json, bad);
}

static int refuse(const struct qc_lines *lines, const char *what, struct qc_error *err)
{
	return qc_bad_input(err, "'%s' is %s; give a file from qcycles profile -o", lines->name,
			    what);
}

static int take_json(struct qc_profile_file *file, json_t *json, const char *where,
		     struct qc_redactor *redactor, struct qc_error *err)
{
	const char *bad = NULL;

	if (qc_redact(redactor, json, err))
		return -1;
	qc_get_profile_file(file, json, &bad);
	return qc_check_field(bad, where, err);
}

static int read_lines(struct qc_profile_file *file, struct qc_lines *lines,
		      struct qc_redactor *redactor, struct qc_error *err)
{
	int ret = qc_lines_next(lines, err);
	json_t *json;

	if (ret < 0)
		return -1;
	if (!ret && !lines->hit_nul)
		return refuse(lines, "empty", err);
	if (ret && !strncmp(lines->text, "PERFILE", 7))
		return refuse(lines, "perf's own data, which has no packets", err);
	if (!ret || lines->text[0] != '{' || qc_starts_recording(lines))
		return refuse(lines, "not a profile", err);
	json = qc_document_read(lines, err);
	if (!json)
		return -1;
	if (qc_is_profile(json))
		ret = take_json(file, json, QC_PATH("'%s'", lines->name), redactor, err);
	else
		ret = refuse(lines, "not a profile", err);
	json_decref(json);
	return ret;
}

int qc_profile_file_load(struct qc_profile_file *file, const char *path,
			 struct qc_redactor *redactor, struct qc_error *err)
{
	struct qc_lines lines;
	int ret;

	if (qc_lines_open(&lines, path, err))
		return -1;
	ret = read_lines(file, &lines, redactor, err);
	qc_lines_close(&lines);
	return ret;
}

int qc_profile_file_redact(struct qc_profile_file *file, struct qc_redactor *redactor,
			   struct qc_error *err)
{
	json_t *json;
	int ret;

	if (!redactor)
		return 0;
	if (file->of_waits) {
		qc_hide_own_host(&file->waits.run.machine);
		json = qc_waits_json(&file->waits);
	} else {
		qc_hide_own_host(&file->hot.run.machine);
		json = qc_hotspots_json(&file->hot);
		qc_put_stacks(json, &file->hot.run.stacks);
	}
	qc_profile_file_free(file);
	ret = json ? take_json(file, json, "the profile", redactor, err) : qc_no_memory(err);
	json_decref(json);
	return ret;
}

void qc_profile_file_free(struct qc_profile_file *file)
{
	qc_hotspots_free(&file->hot);
	qc_waits_free(&file->waits);
}
