// SPDX-License-Identifier: GPL-2.0
#include "cmd/profile/run.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

void qc_profile_note(struct qc_profile_run *run, const char *note)
{
	unsigned int i = 0;

	while (i < QC_PROFILE_NOTES && run->note[i])
		i++;
	if (i < QC_PROFILE_NOTES)
		run->note[i] = note;
}

static const struct qc_field run_fields[] = {
	{ "machine", &qc_object_type, QC_MEMBER(struct qc_profile_run, machine),
	  .fields = qc_machine_fields },
	{ "time_ns", &qc_uint_type, QC_MEMBER(struct qc_profile_run, time_ns) },
	{ "duration_ns", &qc_uint_type, QC_MEMBER(struct qc_profile_run, duration_ns) },
	{ "command", &qc_text_type, QC_MEMBER(struct qc_profile_run, command), QC_NULL_EMPTY },
	{},
};

json_t *qc_profile_run_json(const struct qc_profile_run *run, const char *type)
{
	json_t *json = json_pack("{si,ss,ss}", "format", QC_FORMAT, "type", type, "environment",
				 qc_environment_names[run->machine.environment]);
	json_t *notes = json_array();
	unsigned int i;

	for (i = 0; i < QC_PROFILE_NOTES && run->note[i]; i++)
		qc_json_append(notes, json_string(run->note[i]));
	qc_json_put(qc_fields_put(json, run_fields, run), "notes", notes);
	return json;
}

void qc_get_profile_run(struct qc_profile_run *run, const json_t *json, const char **bad)
{
	json_t *notes = qc_json_get(json, "notes", JSON_ARRAY, bad), *note;
	size_t i;

	qc_fields_get(run, run_fields, json, bad);
	json_array_foreach(notes, i, note) {
		if (!json_is_string(note) || i == QC_PROFILE_NOTES) {
			qc_json_refuse(bad, "notes");
			break;
		}
		run->note[i] = qc_intern("%s", json_string_value(note));
	}
	qc_get_stacks(&run->stacks, json, bad);
}
