// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "base/wait.h"
#include "cmd/sweep/loop.h"
#include "cmd/sweep/view.h"
#include "record/figures/fair.h"

/* irqbalance looks every ten seconds, so it seldom disturbs two runs together. */
#define SPARE_RUNS 3

/* Returns how many of @rows it has filled, or -1. */
static int take_runs(const struct sweep_loop *loop, struct qc_row *rows, const char *label,
		     struct qc_error *err)
{
	unsigned int kept = 0, disturbed = 0;

	while (kept < loop->repeats && disturbed < loop->repeats + SPARE_RUNS) {
		struct step_run run = { .label = QC_PATH("%s (%u of %u)", label, kept + 1,
							 loop->repeats) };

		if (loop->ops->run(loop->data, &run, err)) {
			qc_row_free(&run.row);
			return -1;
		}
		if (run.disturbed) {
			qc_row_free(&run.row);
			disturbed++;
		} else {
			rows[kept++] = run.row;
		}
	}
	return (int)kept;
}

static int measure_step(const struct sweep_loop *loop, struct qc_step *step, const char *label,
			struct qc_error *err)
{
	struct qc_row *rows = calloc(loop->repeats, sizeof(*rows));
	int kept = rows ? take_runs(loop, rows, label, err) : qc_no_memory(err);
	unsigned int i;

	if (kept > 0)
		qc_row_of_runs(&step->row, rows, kept);
	else if (!kept)
		qc_step_absent(
			step,
			"its interrupts were moved during every run; stop irqbalance, or give fewer --seconds");
	for (i = 0; rows && i < loop->repeats; i++)
		qc_row_free(&rows[i]);
	free(rows);
	if (kept >= 0 && !loop->ops->review(loop->data, step, err))
		return 0;
	qc_row_free(&step->row);
	return -1;
}

/* In a run of its own, since sampling slows what it samples. */
static int profile_step(const struct sweep_loop *loop, struct qc_profile *profile,
			const char *label, struct qc_error *err)
{
	unsigned int tries;

	for (tries = 0; tries < SPARE_RUNS; tries++) {
		struct step_run run = { .label = QC_PATH("%s under perf", label),
					.profiled = true };
		struct qc_perf perf;
		int ret;

		qc_perf_start(&perf, &loop->perf);
		ret = perf.failure ? 0 : loop->ops->run(loop->data, &run, err);
		qc_perf_finish(&perf, profile);
		qc_row_free(&run.row);
		if (!ret && !run.disturbed) {
			qc_profile_rank(profile, QC_STEP_FUNCTIONS);
			return 0;
		}
		qc_profile_free(profile);
		if (ret)
			return -1;
	}
	profile->samples = qc_no_value("its interrupts were moved meanwhile");
	return 0;
}

/* A step that has its runs counts, even if its profile fails. */
static int fill_step(struct sweep_loop *loop, struct qc_step *step, struct qc_error *err)
{
	const char *label = QC_PATH("%s %u", qc_axis_names[loop->sweep.axis], step->value);
	int ret = 0;

	if (measure_step(loop, step, label, err))
		return -1;
	loop->sweep.count++;
	if (step->row.absent && !step->row.runs)
		return 0;
	if (loop->no_profile)
		step->profile.samples = qc_no_value(loop->no_profile);
	else
		ret = profile_step(loop, &step->profile, label, err);
	qc_step_derive(step, loop->platform);
	return ret;
}

static int take_step(struct sweep_loop *loop, unsigned int value, struct qc_error *err)
{
	struct qc_step *step = &loop->sweep.step[loop->sweep.count];
	int ret;

	step->value = value;
	if (loop->ops->begin(loop->data, step, err))
		return -1;
	if (step->row.absent) {
		loop->sweep.count++;
		return 0;
	}
	ret = fill_step(loop, step, err);
	loop->ops->end(loop->data);
	return ret;
}

int sweep_take(struct sweep_loop *loop, const struct qc_values *values, struct qc_error *err)
{
	const struct qc_sweep *sweep = &loop->sweep;
	unsigned int i;

	for (i = 0; i < values->count; i++) {
		if (qc_stop_requested())
			return qc_interrupted(err);
		if (take_step(loop, values->value[i], err))
			return -1;
	}
	return qc_sweep_machine(sweep) ? 0 : qc_cannot(err, "%s", sweep->step[0].row.absent);
}

int sweep_finish(struct sweep_loop *loop, bool failed, bool json, struct qc_error *err)
{
	struct qc_error unshown;
	int ret = -1;

	if (!failed)
		ret = qc_view_sweep(stdout, &loop->sweep, json, err);
	else if (qc_sweep_machine(&loop->sweep))
		qc_view_sweep(stdout, &loop->sweep, json, &unshown);
	qc_sweep_free(&loop->sweep);
	return ret;
}
