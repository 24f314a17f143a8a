// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "cmd/sweep/runs.h"
#include "control/tuning.h"
#include "record/fair.h"
#include "sys/perf.h"

/* irqbalance looks every ten seconds, so it seldom spoils two runs together. */
#define SPARE_RUNS 3

/* One run with the interrupts held. @moved says that it was of other CPUs. */
static int run_held(const struct held_runs *how, struct qc_row *row, const struct target *target,
		    bool *moved, struct qc_error *err)
{
	const json_t *port = how->port;
	json_t *held = qc_tuning_hold_irqs(port);
	struct method once = *how->method;
	int ret;

	once.repeats = 1;
	ret = measure(row, &once, target, err);
	*moved = qc_tuning_irqs_moved(port, held);
	return ret;
}

/* A run during which an interrupt was moved is thrown away, and taken again. */
static int take_runs(const struct held_runs *how, struct qc_row *runs, struct target target,
		     struct qc_error *err)
{
	unsigned int repeats = how->method->repeats, kept = 0, spoilt = 0;
	const char *step = target.label;
	bool moved;

	while (kept < repeats && spoilt < repeats + SPARE_RUNS) {
		target.label = QC_PATH("%s (%u of %u)", step, kept + 1, repeats);
		if (run_held(how, &runs[kept], &target, &moved, err))
			return -1;
		if (moved) {
			qc_row_free(&runs[kept]);
			memset(&runs[kept], 0, sizeof(*runs));
		}
		spoilt += moved;
		kept += !moved;
	}
	return (int)kept;
}

int measure_runs(const struct held_runs *how, struct qc_step *step, const struct target *target,
		 struct qc_error *err)
{
	unsigned int i, repeats = how->method->repeats;
	struct qc_row *runs = calloc(repeats, sizeof(*runs));
	int kept = runs ? take_runs(how, runs, *target, err) : qc_no_memory(err);

	if (kept > 0)
		qc_row_of_runs(&step->row, runs, kept);
	else if (!kept)
		qc_step_absent(
			step,
			"its interrupts were moved during every run; stop irqbalance, or give fewer --seconds");
	for (i = 0; runs && i < repeats; i++)
		qc_row_free(&runs[i]);
	free(runs);
	return kept < 0 ? -1 : 0;
}

/* In a run of its own, since sampling slows what it samples. */
int profile_step(const struct held_runs *how, struct qc_step *step, const struct target *target,
		 struct qc_error *err)
{
	const struct qc_perf_options options = { .receiving = true, .capped = true };
	unsigned int tries = SPARE_RUNS;
	struct qc_perf perf;
	bool moved;
	int ret;

	do {
		struct qc_row unused = {};

		moved = false;
		qc_perf_start(&perf, &options);
		ret = perf.failure ? 0 : run_held(how, &unused, target, &moved, err);
		qc_perf_finish(&perf, &step->profile);
		qc_row_free(&unused);
		if (moved) {
			qc_profile_free(&step->profile);
			step->profile = (struct qc_profile){
				.samples = qc_no_value("its interrupts were moved meanwhile")
			};
		}
	} while (!ret && moved && --tries);
	qc_profile_rank(&step->profile, QC_STEP_FUNCTIONS);
	return ret;
}
