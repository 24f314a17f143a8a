// SPDX-License-Identifier: GPL-2.0
/* A step is a row of a table, with more keys. */
#include <limits.h>

#include "record/files/recording.h"
#include "record/json/codec.h"
#include "record/sweep/sweep.h"

static const char *const figure_keys[QC_NR_STEP_FIGURES] = {
	[QC_STEP_SPINNING] = "spinning_percent",
	[QC_STEP_QUEUES] = "queues_in_use",
	[QC_STEP_CPUS] = "cpus_in_use",
	[QC_STEP_TOP_QUEUE] = "top_queue_percent",
	[QC_STEP_REMOTE] = "remote_percent",
	[QC_STEP_REMOTE_CYCLES] = "remote_cycles_per_packet",
	[QC_STEP_LOCAL_CYCLES] = "local_cycles_per_packet",
};

static json_t *step_json(const struct qc_sweep *sweep, const struct qc_step *step)
{
	json_t *json = json_pack("{sI}", "value", (json_int_t)step->value);
	unsigned int i;

	json_object_update_new(json, qc_row_json(&step->row));
	qc_put_figure(json, "ratio_to_first", qc_sweep_ratio(sweep, step));
	for (i = 0; i < QC_NR_STEP_FIGURES; i++)
		qc_put_figure(json, figure_keys[i], step->figure[i]);
	qc_put_profile(json, &step->profile);
	return json;
}

json_t *qc_sweep_json(const struct qc_sweep *sweep)
{
	const struct qc_machine *machine = qc_sweep_machine(sweep);
	json_t *steps = json_array();
	unsigned int i;

	for (i = 0; i < sweep->count; i++)
		qc_json_append(steps, step_json(sweep, &sweep->step[i]));
	return json_pack("{si,ss,ss?,sb,ss,si,so}", "format", QC_FORMAT, "type", "sweep",
			 "environment", machine ? qc_environment_names[machine->environment] : NULL,
			 "exact", machine && machine->exact, "axis", qc_axis_names[sweep->axis],
			 "cpus", sweep->cpus, "steps", steps);
}

bool qc_is_sweep(const json_t *json)
{
	return qc_line_is(json, "sweep");
}

static unsigned int get_small(const json_t *json, const char *key, const char **bad)
{
	u64 number = qc_json_get_u64(json, key, bad);

	if (number > UINT_MAX)
		qc_json_refuse(bad, key);
	return number;
}

static void get_step(struct qc_step *step, json_t *json, const char **bad)
{
	json_t *table = json_pack("{s[O]}", "paths", json);
	struct qc_rows rows = {};
	unsigned int i;

	step->value = get_small(json, "value", bad);
	qc_get_rows(&rows, table, bad);
	json_decref(table);
	step->row = rows.row[0];
	for (i = 0; i < QC_NR_STEP_FIGURES; i++)
		step->figure[i] = qc_get_figure(json, figure_keys[i], bad);
	qc_get_profile(&step->profile, json, bad);
}

void qc_get_sweep(struct qc_sweep *sweep, const json_t *json, const char **bad)
{
	json_t *steps = qc_json_get(json, "steps", JSON_ARRAY, bad), *step;
	size_t i;

	sweep->axis = QC_JSON_GET_NAME(json, "axis", qc_axis_names, bad);
	sweep->cpus = get_small(json, "cpus", bad);
	if (!json_array_size(steps) || json_array_size(steps) > QC_MAX_STEPS)
		qc_json_refuse(bad, "steps");
	json_array_foreach(steps, i, step) {
		if (*bad)
			return;
		get_step(&sweep->step[sweep->count++], step, bad);
		if (i && sweep->step[i].value < sweep->step[i - 1].value)
			qc_json_refuse(bad, "value");
	}
}
