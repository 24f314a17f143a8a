// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/text.h"
#include "source/bpf/counts.h"

#define LEAST_PROBED_WORK 100

/* A larger difference between the polls in a window and the rest is of their traffic. */
#define LEAST_CORRECTION 0.6

struct qc_rise qc_progress_read(struct qc_progress *progress, const struct qc_poll_totals *totals)
{
	struct qc_rise rise;
	unsigned int i;

	for (i = 0; i < QC_NR_POLL_TOTALS; i++) {
		u64 now = totals->count[i];

		rise.count[i] = now - progress->seen[i];
		progress->seen[i] = now;
	}
	return rise;
}

static u64 scale(u64 n, u64 times, u64 over)
{
	return (u64)ceil((double)n * ((double)times / (double)over));
}

/*
 * A window's probes seldom cost just what is taken off, so the polls that met none speak
 * for those that did. Where they are too few, the others are corrected as they last had to
 * be, or must be mostly the packets' own time. Returns 0 if there is no telling.
 */
static u64 timed_cycles(struct qc_progress *progress, const u64 *n)
{
	u64 work = qc_sub(n[QC_TIMED_WORK], n[QC_PROBED_WORK]);
	u64 cycles = qc_sub(n[QC_TIMED_CYCLES], n[QC_PROBED_CYCLES]);

	if (work && work >= n[QC_TIMED_WORK] / 4) {
		if (n[QC_PROBED_WORK] >= LEAST_PROBED_WORK && n[QC_PROBED_CYCLES])
			progress->correction = (double)scale(cycles, n[QC_PROBED_WORK], work) /
					       (double)n[QC_PROBED_CYCLES];
		return scale(cycles, n[QC_TIMED_WORK], work);
	}
	if (n[QC_PROBED_PROBE] > n[QC_PROBED_CYCLES])
		return scale(cycles, n[QC_TIMED_WORK], work ?: 1);
	if (progress->correction < LEAST_CORRECTION || progress->correction > 1)
		return n[QC_TIMED_CYCLES];
	return cycles + (u64)((double)n[QC_PROBED_CYCLES] * progress->correction);
}

void qc_progress_add(struct qc_progress *progress, const struct qc_rise *rise,
		     struct qc_value packets)
{
	const u64 *n = rise->count;
	u64 sampled = n[QC_TIMED_WORK] + n[QC_MIXED_WORK], all = n[QC_ALL_WORK];
	u64 cycles = timed_cycles(progress, n), *count = progress->count;

	count[QC_EMPTY_POLLS] += n[QC_ALL_EMPTY_POLLS];
	count[QC_EMPTY_CYCLES] += n[QC_TIMED_EMPTY_CYCLES];
	count[QC_RPS_POLLS] += n[QC_TIMED_RPS_POLLS];
	if (!n[QC_TIMED_WORK] || !all || (n[QC_PROBED_WORK] && !cycles))
		return;

	/* Some drivers return their budget for work on the transmit side. */
	if (packets.measured && !packets.n) {
		count[QC_EMPTY_POLLS] += n[QC_ALL_POLLS];
		count[QC_EMPTY_CYCLES] += scale(n[QC_TIMED_CYCLES], all, sampled);
		return;
	}
	count[QC_POLLS] += scale(n[QC_ALL_POLLS], n[QC_TIMED_WORK], sampled);
	count[QC_BUSY_CYCLES] += scale(cycles, all, sampled);
	count[QC_PROBE_CYCLES] += scale(n[QC_TIMED_PROBE], all, sampled);
	count[QC_SAMPLED_HANDLER] += scale(n[QC_TIMED_FUNCTION], all, sampled);

	/* The driver's count has the packets of untimed polls too. */
	if (packets.measured && !n[QC_OUTSIDE_WORK])
		all = packets.n;
	progress->timed += scale(all, n[QC_TIMED_WORK], sampled);
}

void qc_progress_show(struct qc_queue *queue, const struct qc_progress *progress,
		      const struct qc_poll_hists *hists, bool function)
{
	static const enum qc_counter shown[] = {
		QC_POLLS,	QC_BUSY_CYCLES,	 QC_PROBE_CYCLES,
		QC_EMPTY_POLLS, QC_EMPTY_CYCLES, QC_RPS_POLLS,
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(shown); i++)
		queue->count[shown[i]] = qc_value(qc_published(progress->count, shown[i]));
	/* Rounded up, since calls that took less than a tick in all would read as none. */
	if (function)
		queue->count[QC_SAMPLED_HANDLER] = qc_value(
			qc_ticks(progress->count[QC_SAMPLED_HANDLER] + qc_subticks(1) - 1));
	queue->timed = qc_value(progress->timed);
	if (!progress->seen[QC_TIMED_WORK])
		return;
	qc_buckets_add_hist(&queue->buckets[QC_HIST_POLL_COST], &hists->cost);
	qc_buckets_add_hist(&queue->buckets[QC_HIST_BATCH], &hists->batch);
}
