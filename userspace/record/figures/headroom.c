// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU is full when its polls take all of its time. It then gets no interrupts,
 * so their cost, which polls leave out, does not move the limit.
 */
#include <math.h>

#include "record/figures/cost.h"
#include "record/figures/headroom.h"

#define LEAST_PACKETS 100

/* The share of its time that @queue's CPU spends on this port's packets. */
static double share(const struct qc_snapshot *sum, const struct qc_queue *queue)
{
	double cycles = qc_cycles_on_cpu(&sum->rx, queue) + qc_cycles_on_cpu(&sum->tx, queue);

	return fmin(cycles / qc_elapsed_ticks(sum), 1);
}

static const char *why_unknown(const struct qc_live *live, const struct qc_snapshot *sum)
{
	const struct qc_figure *all = live->line->figure;
	const struct qc_queue *backlog = qc_queues_find(&sum->unqueued, QC_BACKLOG);

	if (qc_queues_total(&sum->rx, QC_RPS_POLLS).n || (backlog && backlog->count[QC_PACKETS].n))
		return "work is left to the backlog, maybe on other CPUs";
	if (!all[QC_FIG_BUSY_PERCENT].measured)
		return qc_why(all[QC_FIG_BUSY_PERCENT].why);
	if (all[QC_FIG_PACKETS].x < LEAST_PACKETS)
		return "too few packets arrived";
	return NULL;
}

static struct qc_figure scale(const struct qc_live_line *line, double used)
{
	struct qc_figure pps = line->figure[QC_FIG_PPS];

	if (!pps.measured)
		return pps;
	if (!line->figure[QC_FIG_BUSY_PERCENT].measured)
		return line->figure[QC_FIG_BUSY_PERCENT];
	if (line->figure[QC_FIG_PACKETS].x < LEAST_PACKETS || used <= 0)
		return qc_no_figure("too few packets arrived");
	return qc_figure(pps.x / used);
}

struct qc_figure qc_headroom(struct qc_live *live, const struct qc_snapshot *sum)
{
	const char *why = why_unknown(live, sum);
	struct qc_figure first = qc_no_figure(why);
	double most = 0;
	unsigned int i;

	for (i = 0; i < live->nr_lines; i++)
		live->line[i].figure[QC_FIG_LIMIT] = qc_no_figure(why);
	if (why)
		return first;
	for (i = 0; i < live->nr_queues; i++) {
		struct qc_live_line *line = &live->line[1 + i];
		double used = share(sum, &sum->rx.queue[i]);

		line->figure[QC_FIG_LIMIT] = scale(line, used);
		if (used > most) {
			most = used;
			first = line->figure[QC_FIG_CPU];
		}
	}
	live->line->figure[QC_FIG_LIMIT] = scale(live->line, most);
	return first;
}
