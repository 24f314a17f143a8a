// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "record/codec.h"
#include "record/collection.h"
#include "record/recording.h"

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
	return strstr(lines->text, "\"snapshots\"");
}

static int read_snapshots(struct qc_interval *interval, const json_t *json, const char *where,
			  struct qc_error *err)
{
	json_t *snapshots = json_object_get(json, "snapshots"), *one;
	struct qc_snapshot last = {}, next;
	struct qc_header header = {};
	int ret = qc_recording_read_header(&header, json, where, err);
	size_t i;

	if (!ret && json_array_size(snapshots) < 2)
		return qc_check_field("snapshots", where, err);
	json_array_foreach(snapshots, i, one) {
		ret = ret ?: qc_recording_read(&next, &header, one, where, err);
		if (ret)
			break;
		if (i)
			ret = qc_interval_add(interval, &last, &next, err);
		qc_snapshot_move(&last, &next);
	}
	qc_snapshot_free(&last);
	return ret;
}

int qc_collection_read(struct qc_collected *port, const struct qc_lines *lines,
		       struct qc_error *err)
{
	const char *where = QC_PATH("'%s' line %lu", lines->name, lines->number);
	json_error_t fault;
	json_t *json = qc_json_parse(lines->text, lines->length, &fault);
	const char *bad = NULL;
	int ret;

	if (!json)
		return qc_bad_input(
			err,
			"%s is not a whole line from qcycles collect: %s; attach the file, since pasting breaks its long lines",
			where, fault.text);
	ret = read_snapshots(&port->interval, json, where, err);
	if (!ret) {
		qc_get_profile(&port->profile, json, &bad);
		ret = qc_check_field(bad, where, err);
	}
	json_decref(json);
	return ret;
}

void qc_collected_free(struct qc_collected *port)
{
	qc_interval_free(&port->interval);
	qc_profile_free(&port->profile);
}
