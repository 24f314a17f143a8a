/* SPDX-License-Identifier: GPL-2.0 */
/* A sweep: one port's row at each of several values of one setting. */
#ifndef QC_RECORD_SWEEP_SWEEP_H
#define QC_RECORD_SWEEP_SWEEP_H

#include "record/profile/profile.h"
#include "record/row.h"

#define QC_MAX_STEPS 32

/* Of a step's profile, only so many are kept. */
#define QC_STEP_FUNCTIONS 40

/* The setting that is swept. */
enum qc_axis {
	QC_AXIS_QUEUES,
	QC_AXIS_RING,
	QC_AXIS_RX_USECS,
	QC_AXIS_LCORES,
	QC_NR_AXES,
};

/* "queues", "ring", "rx_usecs" and "lcores". */
extern const char *const qc_axis_names[QC_NR_AXES];

/* What tells one cause of a rising cost from another. */
enum qc_step_figure_id {
	QC_STEP_SPINNING, /* of the sampled time, in percent */
	QC_STEP_QUEUES, /* those with a share of the packets worth counting */
	QC_STEP_CPUS, /* that served them */
	QC_STEP_TOP_QUEUE, /* the busiest queue's packets, in percent */
	QC_STEP_REMOTE, /* packets served off the NIC's NUMA node, in percent */
	QC_STEP_REMOTE_CYCLES, /* what each of those cost */
	QC_STEP_LOCAL_CYCLES, /* and each of the others */
	QC_NR_STEP_FIGURES,
};

/**
 * struct qc_step - one value of the setting
 * @value: the setting, as it was asked for
 * @row: what was measured. It is absent if the driver refused the value
 * @profile: where that time went
 * @figure: from qc_step_derive()
 */
struct qc_step {
	unsigned int value;
	struct qc_row row;
	struct qc_profile profile;
	struct qc_figure figure[QC_NR_STEP_FIGURES];
};

/**
 * struct qc_sweep - starts zeroed
 * @axis: what was swept
 * @cpus: how many the machine had for queues to run on
 * @step: by rising value
 * @count: how many
 */
struct qc_sweep {
	enum qc_axis axis;
	unsigned int cpus;
	struct qc_step step[QC_MAX_STEPS];
	unsigned int count;
};

/* Fills the step's own figures from its row and profile, and the NUMA nodes. */
void qc_step_derive(struct qc_step *step, const struct qc_platform *platform);

/* Makes a step in which nothing is measured. */
void qc_step_absent(struct qc_step *step, const char *why);

/* Where it was taken, or NULL if no step was. */
const struct qc_machine *qc_sweep_machine(const struct qc_sweep *sweep);

/* The first step that has a cost, or NULL. Others are set against it. */
const struct qc_step *qc_sweep_base(const struct qc_sweep *sweep);

/* The cost of @step over that of @base, or why they cannot be compared. */
struct qc_figure qc_step_ratio(const struct qc_step *step, const struct qc_step *base);

/* The same against the sweep's base. */
struct qc_figure qc_sweep_ratio(const struct qc_sweep *sweep, const struct qc_step *step);

void qc_sweep_free(struct qc_sweep *sweep);

/* All of "sweep --json" but the findings, which are worked out anew on reading. */
json_t *qc_sweep_json(const struct qc_sweep *sweep);
bool qc_is_sweep(const json_t *json);

/* Fills a zeroed @sweep, which needs freeing even if it was bad. */
void qc_get_sweep(struct qc_sweep *sweep, const json_t *json, const char **bad);

#endif /* QC_RECORD_SWEEP_SWEEP_H */
