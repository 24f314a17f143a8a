/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a sweep, of a kernel port's setting or of dpdk-cap's lcores. */
#ifndef QC_CMD_SWEEP_LOOP_H
#define QC_CMD_SWEEP_LOOP_H

#include "cmd/sweep/values.h"
#include "sys/perf.h"

/**
 * struct step_run - one of a step's runs
 * @label: for progress
 * @profiled: it is only there for perf, and @row is not used
 * @row: to fill
 * @disturbed: to set if an interrupt was moved meanwhile. The run is then taken again
 */
struct step_run {
	const char *label;
	bool profiled;
	struct qc_row row;
	bool disturbed;
};

/**
 * struct sweep_ops - what is an axis's own. Each is given the loop's @data
 * @begin: puts the step's value in force, or makes the step absent if that cannot be.
 *	Only a step that is not absent then goes on, and comes to @end
 * @run: measures once
 * @review: adds notes to the row of all runs, or refuses it
 * @end: undoes @begin, as far as the next step needs
 */
struct sweep_ops {
	int (*begin)(void *data, struct qc_step *step, struct qc_error *err);
	int (*run)(void *data, struct step_run *run, struct qc_error *err);
	int (*review)(void *data, struct qc_step *step, struct qc_error *err);
	void (*end)(void *data);
};

/**
 * struct sweep_loop - @ops may change the members that differ from step to step
 * @ops: see there
 * @data: for them
 * @repeats: runs for each step
 * @perf: how a step is profiled
 * @no_profile: why none is, or NULL
 * @platform: has the NUMA nodes
 * @sweep: the result, whose axis and CPUs the caller fills
 */
struct sweep_loop {
	const struct sweep_ops *ops;
	void *data;
	unsigned int repeats;
	struct qc_perf_options perf;
	const char *no_profile;
	const struct qc_platform *platform;
	struct qc_sweep sweep;
};

/* A step for each value, until one fails or a signal comes. */
int sweep_take(struct sweep_loop *loop, const struct qc_values *values, struct qc_error *err);

/*
 * Prints the steps that were taken, even if the sweep @failed at a later one, and
 * frees them. Returns QC_FINDING, QC_DONE or -1.
 */
int sweep_finish(struct sweep_loop *loop, bool failed, bool json, struct qc_error *err);

#endif /* QC_CMD_SWEEP_LOOP_H */
