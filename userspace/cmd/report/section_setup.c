// SPDX-License-Identifier: GPL-2.0
/* The port's and the machine's settings, under their names in a recording. */
#include "cmd/report/recording.h"
#include "record/json/codec.h"

static void put_scalar(FILE *out, const json_t *json)
{
	if (json_is_string(json))
		qc_html(out, "%s", json_string_value(json));
	else if (json_is_number(json))
		qc_html(out, "%.0f", json_number_value(json));
	else
		qc_html(out, "-");
}

static void put_settings(FILE *out, const char *prefix, json_t *object)
{
	json_t *reasons = json_object_get(object, "not_measured");
	json_t *value, *entry;
	const char *key;
	size_t i;

	json_object_foreach(object, key, value) {
		if (json_is_object(value))
			continue;
		qc_html(out, "<tr><td>%s%s<td>", prefix, key);
		if (json_is_null(value))
			qc_html(out, "not measured: %s", qc_json_text(reasons, key));
		else if (!json_is_array(value))
			put_scalar(out, value);
		json_array_foreach(value, i, entry) {
			put_scalar(out, entry);
			qc_html(out, " ");
		}
		qc_html(out, "\n");
	}
}

static int put_setup(FILE *out, const struct qc_input *input)
{
	const struct qc_recorded *recorded = input->model;
	json_t *json = qc_port_json(&recorded->rows.row[0].port), *setup;

	if (!json)
		return -1;
	qc_platform_put(json, &recorded->platform);
	setup = json_object_get(json_object_get(json, "platform"), "setup");
	qc_figure_begin(out, input->name, qc_origin_of(recorded->rows.row));
	qc_html(out,
		"<details><summary>The settings at its end</summary><div class=\"scroll\"><table>\n");
	put_settings(out, "", json);
	put_settings(out, "", setup);
	put_settings(out, "by queue: ", json_object_get(setup, "queues"));
	put_settings(out, "by CPU: ", json_object_get(setup, "cpus"));
	qc_html(out, "</table></div></details>\n");
	qc_figure_end(out);
	json_decref(json);
	return 1;
}

SECTION(setup) = {
	.id = "setup",
	.title = "Set-up",
	.order = 110,
	.kind = &qc_recording_kind,
	.write_input = put_setup,
	.if_empty = "Not measured: add a file from qcycles record.",
};
