// SPDX-License-Identifier: GPL-2.0
/* Shared state: more CPUs make the same work costlier, or wait for a lock. */
#include <math.h>

#include "diagnosis/sweep_inquiry.h"

#define HANDLER_COSTLIER 1.5
#define UNRIVALLED_PERCENT 15
#define OUTGROWS 1.4
#define SHARE_RISE_PERCENT 10

static double percent_in(const struct qc_step *step, const struct qc_function *function)
{
	const struct qc_function *entry = qc_profile_find(&step->profile, function);

	return qc_profile_percent(&step->profile, entry ? entry->samples : 0).x;
}

/* A lock that was inlined, or a shared cache line, shows only in this way. */
static void tell_grown_function(struct qc_finding *finding, const struct inquiry *q)
{
	const struct qc_profile *profile = &q->costly->profile;
	const struct qc_function *worst = NULL;
	double most = SHARE_RISE_PERCENT;
	unsigned int i;

	if (!q->cheap->clue[QC_CLUE_SPINNING].measured)
		return;
	for (i = 0; i < profile->count; i++) {
		double rise = percent_in(q->costly, &profile->function[i]) -
			      percent_in(q->cheap, &profile->function[i]);

		if (rise > most) {
			most = rise;
			worst = &profile->function[i];
		}
	}
	if (worst)
		qc_finding_evidence(finding, " %s%s%s [%s] goes from %.0f%% of the time to %.0f%%.",
				    worst->lock, worst->lock[0] ? " in " : "", worst->name,
				    worst->module, percent_in(q->cheap, worst),
				    percent_in(q->costly, worst));
}

static bool on_one_cpu(const struct qc_step *step)
{
	return step->value < 2 ||
	       (step->clue[QC_CLUE_CPUS].measured && step->clue[QC_CLUE_CPUS].x < 2);
}

/*
 * Where the most time goes in locks, if that is well above what they take with
 * no rival. Only a first step on one CPU shows how much that is.
 */
static const struct qc_step *spinning_step(const struct inquiry *q)
{
	struct qc_figure first = q->cheap->clue[QC_CLUE_SPINNING];
	double most = first.measured ? first.x : UNRIVALLED_PERCENT;
	const struct qc_step *step, *worst = NULL;

	if (!on_one_cpu(q->cheap))
		most = fmin(most, UNRIVALLED_PERCENT);
	most += SHARE_RISE_PERCENT;
	for (step = q->cheap; step <= q->last; step++)
		if (step->clue[QC_CLUE_SPINNING].x >= most && !on_one_cpu(step) &&
		    qc_profile_waiter(&step->profile)) {
			most = step->clue[QC_CLUE_SPINNING].x;
			worst = step;
		}
	return worst;
}

static void tell_spinning(struct qc_finding *finding, const struct inquiry *q,
			  const struct qc_step *step)
{
	const struct qc_function *waiter = qc_profile_waiter(&step->profile);
	struct qc_figure before = q->cheap->clue[QC_CLUE_SPINNING];

	qc_finding_evidence(finding, "%.0f%% of the time goes in waiting for locks %s",
			    step->clue[QC_CLUE_SPINNING].x, with(q, step));
	if (before.measured && step != q->cheap)
		qc_finding_evidence(finding, ", and %.0f%% %s", before.x, with(q, q->cheap));
	qc_finding_evidence(finding, ". Most of it is %s, called by %s [%s].", waiter->lock,
			    waiter->name, waiter->module);
}

/* Cold caches and remote memory make a handler costlier too. */
static enum qc_certainty trust_in_handler_rise(const struct inquiry *q)
{
	if (batches_shrank(q) || q->costly->clue[QC_CLUE_REMOTE].x >= REMOTE_PERCENT)
		return QC_POSSIBLE;
	return trust_in_time(q->costly);
}

/* SMT siblings, a lower clock or a busy hypervisor slow every stage alike. */
static bool handler_outgrew_the_rest(const struct inquiry *q)
{
	double before = figure(q->cheap, QC_FIG_HANDLER);
	double after = figure(q->costly, QC_FIG_HANDLER);

	return q->costly->row.scope == QC_SCOPE_HANDLER ||
	       after * (figure(q->cheap, QC_FIG_CYCLES) - before) >=
		       OUTGROWS * before * (figure(q->costly, QC_FIG_CYCLES) - after);
}

void qc_find_shared_state(const struct inquiry *q)
{
	bool costlier = stage_rose(q, QC_FIG_HANDLER, HANDLER_COSTLIER) &&
			handler_outgrew_the_rest(q) && !on_one_cpu(q->costly);
	const struct qc_step *spinning = spinning_step(q);
	struct qc_finding *finding;

	if (!spinning && !costlier)
		return;
	finding = found(q, QC_FIND_SHARED_STATE, spinning ? QC_CERTAIN : trust_in_handler_rise(q));
	if (costlier) {
		tell_rise(finding, q, "The handler", QC_FIG_HANDLER);
		qc_finding_evidence(finding, "%s", spinning ? " " : "");
	}
	if (spinning)
		tell_spinning(finding, q, spinning);
	else
		tell_grown_function(finding, q);
	qc_finding_fix(
		finding,
		"Give each CPU its own copy of that state. To see the cache lines that are shared: perf c2c record -a sleep 5; perf c2c report");
}
