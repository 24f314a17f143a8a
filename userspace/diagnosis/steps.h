/* SPDX-License-Identifier: GPL-2.0 */
/* The questions that several rules ask of a sweep's steps. */
#ifndef QC_DIAGNOSIS_STEPS_H
#define QC_DIAGNOSIS_STEPS_H

#include "diagnosis/case.h"

/* A smaller factor is no rise in cost. */
#define QC_COSTLIER 1.2

/* With fewer of its packets on another NUMA node, a step is as good as local. */
#define QC_REMOTE_PERCENT 10

/* Works out the rest of a case that has a sweep. */
void qc_choose_steps(struct qc_case *c);

/* How sure a finding is that rests on the time that @step took. */
enum qc_certainty qc_trust_in_time(const struct qc_step *step);

/* From the cheap step to the costly: by @factor, and by more than the runs of either differ. */
bool qc_rose(const struct qc_case *c, double before, double after, double factor);
bool qc_stage_rose(const struct qc_case *c, enum qc_figure_id id, double factor);
bool qc_batches_shrank(const struct qc_case *c);

static inline double qc_row_figure(const struct qc_step *step, enum qc_figure_id id)
{
	return step->row.figure[id].x;
}

static inline bool qc_enough_in_step(const struct qc_step *step)
{
	return qc_row_figure(step, QC_FIG_PACKETS) >= QC_ENOUGH_PACKETS;
}

static inline bool qc_adds_cpus(const struct qc_sweep *sweep)
{
	return sweep->axis == QC_AXIS_QUEUES || sweep->axis == QC_AXIS_LCORES;
}

#endif /* QC_DIAGNOSIS_STEPS_H */
