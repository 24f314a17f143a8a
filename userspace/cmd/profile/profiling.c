// SPDX-License-Identifier: GPL-2.0
#include "cmd/profile/profiling.h"
#include "record/codec.h"
#include "record/recording.h"

void qc_profiling_note(struct qc_profiling *profiling, const char *note)
{
	unsigned int i = 0;

	while (i < QC_PROFILE_NOTES && profiling->note[i])
		i++;
	if (i < QC_PROFILE_NOTES)
		profiling->note[i] = note;
}

json_t *qc_profiling_json(const struct qc_profiling *profiling, const char *type)
{
	const struct qc_machine *machine = &profiling->machine;
	json_t *notes = json_array();
	unsigned int i;

	for (i = 0; i < QC_PROFILE_NOTES && profiling->note[i]; i++)
		qc_json_append(notes, json_string(profiling->note[i]));
	return json_pack("{si,ss,ss,so,so,so,ss?,so}", "format", QC_FORMAT, "type", type,
			 "environment", qc_environment_names[machine->environment], "machine",
			 qc_machine_json(machine), "time_ns", qc_json_u64(profiling->time_ns),
			 "duration_ns", qc_json_u64(profiling->duration_ns), "command",
			 *profiling->command ? profiling->command : NULL, "notes", notes);
}

void qc_get_profiling(struct qc_profiling *profiling, const json_t *json, const char **bad)
{
	json_t *notes = qc_json_get(json, "notes", JSON_ARRAY, bad), *note;
	size_t i;

	qc_get_machine(&profiling->machine, json, bad);
	profiling->time_ns = qc_json_get_u64(json, "time_ns", bad);
	profiling->duration_ns = qc_json_get_u64(json, "duration_ns", bad);
	QC_TEXT_SET(profiling->command, qc_json_text(json, "command"));
	json_array_foreach(notes, i, note) {
		if (!json_is_string(note) || i == QC_PROFILE_NOTES) {
			qc_json_refuse(bad, "notes");
			break;
		}
		profiling->note[i] = qc_intern("%s", json_string_value(note));
	}
	qc_get_stacks(&profiling->stacks, json, bad);
}
