// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "cmd/report/series.h"

double qc_per_second(u64 packets, u64 ns)
{
	return ns ? (double)packets / qc_seconds(ns) : 0;
}

static void merge(struct qc_bin *to, const struct qc_bin *next)
{
	to->ns += next->ns;
	to->lost += next->lost;
	to->unreceived += next->unreceived;
	to->lost_ns += next->lost_ns;
	to->received += next->received;
	to->received_ns += next->received_ns;
	to->has_gap |= next->has_gap;
}

static void halve(struct qc_series *series)
{
	size_t i;

	series->count /= 2;
	series->merges++;
	for (i = 0; i < series->count; i++) {
		series->bin[i] = series->bin[2 * i];
		merge(&series->bin[i], &series->bin[2 * i + 1]);
	}
}

static void add_step(struct qc_series *series, const struct qc_bin *step)
{
	if (qc_per_second(step->lost, step->ns) >
	    qc_per_second(series->worst.lost, series->worst.ns))
		series->worst = *step;
	if (series->steps++ % (1ULL << series->merges)) {
		merge(&series->bin[series->count - 1], step);
		return;
	}
	if (series->count == QC_MAX_BINS)
		halve(series);
	series->bin[series->count++] = *step;
}

int qc_series_add(struct qc_series *series, const struct qc_snapshot *first,
		  const struct qc_snapshot *last, struct qc_error *err)
{
	struct qc_bin step = {
		.time_ns = first->time_ns,
		.ns = qc_sub(last->clock_ns, first->clock_ns),
		.has_gap = series->steps && first->clock_ns != series->clock_ns,
	};
	struct qc_losses losses;

	if (!step.ns)
		return 0;
	if (qc_losses_between(&losses, first, last, err))
		return -1;
	if (!losses.total.measured)
		series->unseen = qc_why(losses.total.why);
	step.lost = losses.total.n;
	step.unreceived = losses.unreceived;
	step.lost_ns = losses.total.measured ? step.ns : 0;
	step.received = losses.received.n;
	step.received_ns = losses.received.measured ? step.ns : 0;
	series->clock_ns = last->clock_ns;
	add_step(series, &step);
	return 0;
}

struct qc_bin qc_series_total(const struct qc_series *series)
{
	struct qc_bin total = series->bin[0];
	unsigned int i;

	for (i = 1; i < series->count; i++)
		merge(&total, &series->bin[i]);
	return total;
}
