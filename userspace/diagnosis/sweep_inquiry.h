/* SPDX-License-Identifier: GPL-2.0 */
/* Private to the files that look for a sweep's causes. */
#ifndef QC_DIAGNOSIS_SWEEP_INQUIRY_H
#define QC_DIAGNOSIS_SWEEP_INQUIRY_H

#include "diagnosis/diagnose.h"

#define MIN_RISE_CYCLES 20
#define BATCH_SHRINKS 1.5
#define REMOTE_PERCENT 10

/**
 * struct inquiry - two steps to explain the difference of
 * @findings: to add to
 * @sweep: all of it
 * @cheap: the one with the fewest queues, or on another axis the cheapest
 * @costly: the costliest of those that may be compared with it; or NULL
 * @last: the one with the highest value that had packets enough
 * @port: for commands: the port's name, or a placeholder
 */
struct inquiry {
	struct qc_findings *findings;
	const struct qc_sweep *sweep;
	const struct qc_step *cheap;
	const struct qc_step *costly;
	const struct qc_step *last;
	const char *port;
};

static inline double figure(const struct qc_step *step, enum qc_figure_id id)
{
	return step->row.figure[id].x;
}

static inline bool adds_cpus(const struct qc_sweep *sweep)
{
	return sweep->axis == QC_AXIS_QUEUES || sweep->axis == QC_AXIS_LCORES;
}

/* As in "with 4 queues". */
static inline const char *with(const struct inquiry *q, const struct qc_step *step)
{
	static const char *const units[QC_NR_AXES] = {
		"queue",
		"ring slot",
		"microsecond",
		"lcore",
	};

	return qc_intern("with %u %s%s%s", step->value, units[q->sweep->axis],
			 step->value == 1 ? "" : "s",
			 q->sweep->axis == QC_AXIS_RX_USECS ? " of coalescing" : "");
}

static inline struct qc_finding *found(const struct inquiry *q, enum qc_finding_id id,
				       enum qc_certainty certainty)
{
	return qc_findings_add(q->findings, id, certainty, q->last->row.port.name);
}

/* An emulator's time follows the host's load, and proves little by itself. */
static inline enum qc_certainty trust_in_time(const struct qc_step *step)
{
	const struct qc_machine *machine = &step->row.machine;

	return machine->environment == QC_ENV_EMULATED && !machine->exact ? QC_POSSIBLE : QC_LIKELY;
}

/* By @factor and by more than the runs of either step differ. */
static inline bool rose(const struct inquiry *q, double before, double after, double factor)
{
	return after >= before * factor && after - before >= MIN_RISE_CYCLES &&
	       (!q->costly->row.figure[QC_FIG_CYCLES_MIN].measured ||
		figure(q->costly, QC_FIG_CYCLES_MIN) > figure(q->cheap, QC_FIG_CYCLES_MAX));
}

static inline bool stage_rose(const struct inquiry *q, enum qc_figure_id id, double factor)
{
	return q->costly && q->cheap->row.figure[id].measured &&
	       rose(q, figure(q->cheap, id), figure(q->costly, id), factor);
}

static inline void tell_rise(struct qc_finding *finding, const struct inquiry *q, const char *what,
			     enum qc_figure_id id)
{
	qc_finding_evidence(finding, "%s costs %.0f cycles %s and %.0f %s.", what,
			    figure(q->cheap, id), with(q, q->cheap), figure(q->costly, id),
			    with(q, q->costly));
}

static inline bool batches_shrank(const struct inquiry *q)
{
	return q->costly && q->costly->row.figure[QC_FIG_BATCH].measured &&
	       figure(q->costly, QC_FIG_BATCH) * BATCH_SHRINKS <= figure(q->cheap, QC_FIG_BATCH);
}

void qc_find_shared_state(const struct inquiry *q);

#endif /* QC_DIAGNOSIS_SWEEP_INQUIRY_H */
