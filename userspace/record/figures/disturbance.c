// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/text.h"
#include "record/figures/cost.h"
#include "record/figures/disturbance.h"
#include "record/unit.h"

#define DISTURBED_PERCENT 10
#define WRONG_PERCENT 25

/* The kernel counts in hundredths of a second. */
#define LEAST_TAKEN_MS 50

/* A poll is an outlier from this many times the median cost. */
#define OUTLIER_FACTOR 4

/*
 * A stall during which packets come is in a busy poll if it began before the
 * driver looked at the ring, and else in an empty one. The first part of a poll
 * is no more than this many times the second.
 */
#define ARRIVAL_FACTOR 4

/* Empty polls speak for busy ones that take up to this many times as long. */
#define CONTROL_REACH 20

#define HOST "the host took the CPU away"
#define HOST_OR_INTERRUPTS \
	"interrupts or the host took the CPU away; taking interrupts off needs root and BPF"

/**
 * struct doubt - busy cycles that are not the polls' own
 * @possible: at most
 * @likely: by evidence apart from the polls' lengths
 * @cause: of the last of them
 */
struct doubt {
	double possible;
	double likely;
	const char *cause;
};

static void add_doubt(struct doubt *doubt, double possible, double likely, const char *cause)
{
	doubt->possible += possible;
	doubt->likely += likely;
	if (possible > 0)
		doubt->cause = cause;
}

static const struct qc_cpu_use *cpu_of(const struct qc_snapshot *sum, const struct qc_queue *queue)
{
	static const struct qc_cpu_use unknown;
	struct qc_value index = queue->gauge[QC_CPU];

	return (index.measured ? qc_cpus_find(&sum->cpus, index.n) : NULL) ?: &unknown;
}

/* Of the time in which @cpu had work. */
static double share_of(const struct qc_cpu_use *cpu, u64 ms)
{
	if (ms < LEAST_TAKEN_MS)
		return 0;
	return (double)ms / fmax((double)ms, (double)cpu->busy_ms);
}

/* An emulator reports no steal time. Exact mode's clock stops for the host. */
static bool has_unseen_host(const struct qc_snapshot *sum)
{
	return sum->machine.environment == QC_ENV_EMULATED && !sum->machine.exact;
}

/* A handler alone is timed in a sample, so its queues count by their packets. */
static double weight_of(const struct qc_snapshot *sum, const struct qc_queue *queue)
{
	return (double)queue->count[sum->scope == QC_SCOPE_PATH ? QC_BUSY_CYCLES : QC_PACKETS].n;
}

/* The share of all cycles by which the outliers exceed the median. */
static struct qc_figure outlier_share(const struct qc_snapshot *sum, const struct qc_queue *queue)
{
	struct qc_buckets costs = sum->scope == QC_SCOPE_PATH ? queue->buckets[QC_HIST_POLL_COST] :
								qc_buckets_of(&sum->handler.cost);
	struct qc_figure median = qc_buckets_percentile(&costs, 50);
	double all = 0, excess = 0;
	unsigned int i;

	for (i = costs.from; i < costs.to; i++) {
		double n = (double)costs.n[i - costs.from], cost = n > 0 ? qc_hist_middle(i) : 0;

		all += cost * n;
		if (cost > OUTLIER_FACTOR * median.x &&
		    qc_is_resolved(&sum->machine, cost * qc_subtick(&sum->machine)))
			excess += (cost - median.x) * n;
	}
	return all > 0 ? qc_figure(excess / all) : qc_no_figure(NULL);
}

static double delay_of(const struct qc_queue *queue, enum qc_delay delay)
{
	return (double)queue->delay[delay].n;
}

/* The cycles that the kernel reports as @share, and the lcore has not found. */
static double unfound(const struct qc_queue *queue, double share)
{
	double found = delay_of(queue, QC_DELAY_AWAY) + delay_of(queue, QC_DELAY_STALLS) -
		       delay_of(queue, QC_DELAY_INTERRUPTS);
	double rest = (double)queue->count[QC_BUSY_CYCLES].n +
		      (double)queue->count[QC_EMPTY_CYCLES].n;

	return fmax(share * (found + rest) - found, 0);
}

/* The busy cycles that were lost if stalls hit all polls alike. */
static double even_part(const struct qc_queue *queue, double reported)
{
	double busy = (double)queue->count[QC_BUSY_CYCLES].n;
	double stalls = delay_of(queue, QC_DELAY_STALLS);
	double idle = (double)queue->count[QC_EMPTY_CYCLES].n + stalls;

	if (idle * CONTROL_REACH >= busy)
		return busy * stalls / idle;
	return stalls + unfound(queue, reported);
}

/*
 * Softirqs need not hit all polls alike: if two ports get the same frames, they
 * come with the busy ones. Then no empty poll shows them, but the kernel counts
 * them and the busy polls are late.
 */
static void doubt_lcore(struct doubt *doubt, const struct qc_snapshot *sum,
			const struct qc_queue *queue)
{
	const struct qc_cpu_use *cpu = cpu_of(sum, queue);
	bool timed = queue->delay[QC_DELAY_INTERRUPTS].measured;
	double softirqs = timed ? 0 : share_of(cpu, cpu->softirq_ms);
	double even = even_part(queue, softirqs + share_of(cpu, cpu->steal_ms));
	double arrivals = delay_of(queue, QC_DELAY_ARRIVAL_STALLS);
	double busy = (double)queue->count[QC_BUSY_CYCLES].n;
	double late = delay_of(queue, QC_DELAY_LATE);
	double hidden = unfound(queue, softirqs);
	double possible = fmax(even + fmin(late, ARRIVAL_FACTOR * arrivals), hidden);
	double likely = fmax(even + fmin(late, arrivals), fmin(late, hidden));

	if (has_unseen_host(sum))
		possible = fmax(possible, outlier_share(sum, queue).x * busy);
	add_doubt(doubt, fmin(busy, possible), fmin(busy, likely),
		  timed ? HOST : HOST_OR_INTERRUPTS);
}

/*
 * Outliers alone prove nothing, as a handler may be slow on some packets. Steal
 * time alone may have been spent on waking, unless it is much of all the time.
 */
static void doubt_polls(struct doubt *doubt, const struct qc_snapshot *sum,
			const struct qc_queue *queue)
{
	const struct qc_cpu_use *cpu = cpu_of(sum, queue);
	double busy = weight_of(sum, queue);
	double possible = share_of(cpu, cpu->steal_ms), likely;
	struct qc_figure outliers = outlier_share(sum, queue);

	if (outliers.measured) {
		likely = fmin(outliers.x, possible);
		possible = has_unseen_host(sum) ? outliers.x : likely;
	} else {
		likely = possible * qc_cpu_busy_percent(cpu).x / 100;
	}
	add_doubt(doubt, possible * busy, likely * busy, HOST);
}

void qc_disturbance_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
			    const struct qc_queues *queues)
{
	const struct qc_queue *queue;
	struct doubt doubt = {};
	double busy = 0;

	figure[QC_FIG_DISTURBED] = qc_no_figure("no poll was timed");
	if (!figure[QC_FIG_CYCLES].measured)
		return;
	for (queue = queues->queue; queue < queues->queue + queues->count; queue++) {
		if (weight_of(sum, queue) <= 0)
			continue;
		busy += weight_of(sum, queue);
		if (queue->delay[QC_DELAY_STALLS].measured)
			doubt_lcore(&doubt, sum, queue);
		else if (!sum->machine.exact)
			doubt_polls(&doubt, sum, queue);
	}
	if (busy <= 0)
		return;
	figure[QC_FIG_DISTURBED] = qc_figure(100 * doubt.possible / busy);
	if (100 * doubt.likely > WRONG_PERCENT * busy)
		qc_leave_out(figure, QC_FIG_CYCLES, QC_FIG_P99,
			     qc_intern("over %d%% of it is not the polls' own: %s", WRONG_PERCENT,
				       doubt.cause));
}

const char *qc_disturbed(const struct qc_figure *figure)
{
	double percent = figure[QC_FIG_DISTURBED].x;

	if (percent <= DISTURBED_PERCENT)
		return NULL;
	return qc_intern(
		"disturbed: up to %.0f%% of the polls' time may be the host's or an interrupt's",
		percent);
}
