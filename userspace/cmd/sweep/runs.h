/* SPDX-License-Identifier: GPL-2.0 */
/* The runs of a sweep's step, with each interrupt held on its CPU. */
#ifndef QC_CMD_SWEEP_RUNS_H
#define QC_CMD_SWEEP_RUNS_H

#include "base/json.h"
#include "record/sweep.h"
#include "source/measure.h"

struct held_runs {
	const json_t *port; /* as it was saved */
	const struct method *method;
};

/* The step is absent, and has no runs, if every one was spoilt. */
int measure_runs(const struct held_runs *how, struct qc_step *step, const struct target *target,
		 struct qc_error *err);

int profile_step(const struct held_runs *how, struct qc_step *step, const struct target *target,
		 struct qc_error *err);

#endif /* QC_CMD_SWEEP_RUNS_H */
