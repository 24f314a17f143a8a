// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "record/files/collection.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

json_t *qc_collection_begin(const struct qc_snapshot *first)
{
	json_t *line = json_pack("{si,ss,ss}", "format", QC_FORMAT, "type", "collection", "version",
				 QC_VERSION);
	struct qc_machine machine = first->machine;

	machine.host[0] = '\0';
	qc_json_put(line, "machine", qc_machine_json(&machine));
	qc_put_value(line, "tsc_khz", first->tsc_khz);
	qc_json_put(line, "snapshots", json_array());
	return line;
}

void qc_collection_add(json_t *line, const struct qc_snapshot *snapshot)
{
	qc_json_append(json_object_get(line, "snapshots"), qc_snapshot_json(snapshot));
}

int qc_collection_write(FILE *out, json_t *line, const struct qc_profile *profile,
			struct qc_redactor *redactor, struct qc_error *err)
{
	qc_put_profile(line, profile);
	if (!qc_redact(redactor, line, err))
		return qc_json_write(out, line, JSON_COMPACT, err);
	json_decref(line);
	return -1;
}

/* Without parsing, so that a line that was cut short gets the right advice. */
bool qc_starts_collection(const struct qc_lines *lines)
{
	return strstr(lines->text, "\"snapshots\":");
}

static int replay_port(struct qc_replay *replay, struct qc_profile *profile, json_t *json,
		       const char *where, struct qc_error *err)
{
	json_t *snapshots = json_object_get(json, "snapshots"), *snapshot;
	const char *bad = NULL;
	size_t i;

	if (qc_recording_read_header(&replay->header, json, where, err))
		return -1;
	if (json_array_size(snapshots) < 2)
		return qc_check_field("snapshots", where, err);
	json_array_foreach(snapshots, i, snapshot)
		if (qc_replay_snapshot(replay, snapshot, where, err))
			return -1;
	qc_get_profile(profile, json, &bad);
	return qc_check_field(bad, where, err);
}

int qc_collection_replay(struct qc_replay *replay, struct qc_profile *profile,
			 const struct qc_lines *lines, struct qc_error *err)
{
	const char *where = QC_PATH("'%s' line %lu", lines->name, lines->number);
	json_error_t fault;
	json_t *json = qc_json_parse(lines->text, lines->length, &fault);
	int ret;

	if (!json)
		return qc_bad_input(
			err,
			"%s is not a whole line from qcycles collect: %s; attach the file, since pasting breaks its long lines",
			where, fault.text);
	ret = qc_redact(replay->redactor, json, err);
	if (!ret)
		ret = replay_port(replay, profile, json, where, err);
	json_decref(json);
	return ret;
}
