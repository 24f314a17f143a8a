// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "record/figures/cost.h"
#include "record/figures/disturbance.h"
#include "record/figures/split.h"
#include "record/unit.h"

#define NOT_SAMPLED "no packet was timed by stage; measure for longer"

#define NOT_TIMED \
	"no poll was timed: too few, or under busy polling, XDP, or NAPI threads without fentry"

/* Below this, the 99th percentile of a sample is only its maximum. */
#define MIN_SAMPLES_FOR_P99 100

struct qc_figure qc_figure_of(struct qc_value value)
{
	return value.measured ? qc_figure((double)value.n) : qc_no_figure(value.why);
}

struct qc_figure qc_ratio(struct qc_value a, struct qc_value b, const char *if_zero)
{
	if (!a.measured || !b.measured)
		return qc_no_figure(a.measured ? b.why : a.why);
	return b.n ? qc_figure((double)a.n / (double)b.n) : qc_no_figure(if_zero);
}

struct qc_value qc_timed_packets(const struct qc_queues *queues)
{
	unsigned int i;
	u64 total = 0;

	for (i = 0; i < queues->count; i++) {
		if (!queues->queue[i].timed.measured)
			return qc_queues_total(queues, QC_PACKETS);
		total += queues->queue[i].timed.n;
	}
	return qc_value(total);
}

double qc_elapsed_ticks(const struct qc_snapshot *sum)
{
	return qc_seconds(sum->clock_ns) * 1e3 * (double)sum->tsc_khz.n;
}

static bool same_cpu(const struct qc_queue *a, const struct qc_queue *b)
{
	return a == b || (a->gauge[QC_CPU].measured && b->gauge[QC_CPU].measured &&
			  a->gauge[QC_CPU].n == b->gauge[QC_CPU].n);
}

double qc_cycles_on_cpu(const struct qc_queues *queues, const struct qc_queue *queue)
{
	double cycles = 0;
	unsigned int i;

	for (i = 0; i < queues->count; i++) {
		const struct qc_value *count = queues->queue[i].count;

		if (same_cpu(queue, &queues->queue[i]))
			cycles += (double)(count[QC_BUSY_CYCLES].n + count[QC_PROBE_CYCLES].n);
	}
	return cycles;
}

void qc_leave_out(struct qc_figure *figure, enum qc_figure_id first, enum qc_figure_id last,
		  const char *why)
{
	while (first <= last)
		figure[first++] = qc_no_figure(why);
}

static bool split_queue(const struct qc_queue *queue, struct qc_stages *stages)
{
	u64 count[QC_NR_COUNTERS];
	unsigned int i;

	for (i = 0; i < QC_NR_COUNTERS; i++)
		count[i] = queue->count[i].n;
	return queue->count[QC_SAMPLED_STACK].measured &&
	       queue->count[QC_SAMPLED_HANDLER].measured && qc_split_stages(count, stages);
}

/* Each queue is split alone, since a quiet one is sampled more densely. */
static void stage_figures(struct qc_figure *figure, const struct qc_queues *queues)
{
	struct qc_stages all = {}, one;
	unsigned int i;
	double scale;

	for (i = 0; i < queues->count; i++) {
		if (!split_queue(&queues->queue[i], &one))
			continue;
		all.rx += one.rx;
		all.stack += one.stack;
		all.handler += one.handler;
	}
	if (!(all.rx + all.stack + all.handler)) {
		struct qc_value sampled = qc_queues_total(queues, QC_SAMPLED_CYCLES);

		qc_leave_out(figure, QC_FIG_RX, QC_FIG_HANDLER,
			     sampled.measured ? NOT_SAMPLED : sampled.why);
		return;
	}
	scale = figure[QC_FIG_CYCLES].x / (double)(all.rx + all.stack + all.handler);
	figure[QC_FIG_RX] = qc_figure((double)all.rx * scale);
	figure[QC_FIG_STACK] = qc_figure((double)all.stack * scale);
	figure[QC_FIG_HANDLER] = qc_figure((double)all.handler * scale);
}

/* Each queue's mean, weighted by its packets and not by its samples. */
static struct qc_figure handler_cost(const struct qc_queues *queues)
{
	double cycles = 0, packets = 0;
	unsigned int i;

	for (i = 0; i < queues->count; i++) {
		const struct qc_value *count = queues->queue[i].count;
		struct qc_value timed = count[QC_SAMPLED_HANDLER];
		struct qc_figure mean;

		timed.n = qc_clamp((s64)timed.n, INT64_MAX);
		mean = qc_ratio(timed, count[QC_SAMPLED_PACKETS], NULL);
		if (mean.measured) {
			cycles += mean.x * (double)count[QC_PACKETS].n;
			packets += (double)count[QC_PACKETS].n;
		}
	}
	if (packets > 0)
		return qc_figure(cycles / packets);
	return qc_no_figure(qc_queues_total(queues, QC_PACKETS).n ? NOT_SAMPLED : QC_NO_PACKETS);
}

/* capmod's hook is one of the stack's taps. */
static void take_capmod_handler(struct qc_figure *figure, const struct qc_queues *queues)
{
	struct qc_figure *stack = &figure[QC_FIG_STACK], *handler = &figure[QC_FIG_HANDLER];

	*handler = handler_cost(queues);
	if (!stack->measured)
		return;
	handler->x = fmin(handler->x, stack->x);
	*stack = handler->measured ? qc_figure(stack->x - handler->x) : *handler;
}

/* BPF's sample has been scaled up to all polls already, and capmod's has not. */
static void bpf_stage_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
			      const struct qc_queues *queues)
{
	struct qc_value cycles = qc_queues_total(queues, QC_SAMPLED_HANDLER);
	const char *function = sum->handler.name;

	qc_split_figures(figure, sum, queues);
	if (!function[0])
		return;
	if (queues->queue->count[QC_SAMPLED_PACKETS].measured) {
		take_capmod_handler(figure, queues);
		return;
	}
	figure[QC_FIG_HANDLER] = qc_ratio(cycles, qc_timed_packets(queues), NULL);
	if (!cycles.n)
		figure[QC_FIG_HANDLER] =
			qc_no_figure(qc_intern("no poll spent a measurable time in %s", function));
}

static struct qc_figure less_drop_probe(struct qc_figure cost, const struct qc_queues *queues)
{
	double cycles = 0;
	unsigned int i;

	for (i = 0; i < queues->count; i++)
		cycles += (double)queues->queue[i].drop_probe.n;
	if (cost.measured && cycles > 0)
		cost.x -= fmin(cycles / (double)qc_timed_packets(queues).n, cost.x / 2);
	return cost;
}

/* In ticks. Each value in @costs is from one reading of the counter for so many @packets. */
static struct qc_figure percentile(const struct qc_snapshot *sum, const struct qc_buckets *costs,
				   unsigned int percent, double packets)
{
	struct qc_figure cost = qc_buckets_percentile(costs, percent);

	cost.x *= qc_subtick(&sum->machine);
	if (cost.measured && !qc_is_resolved(&sum->machine, cost.x * packets))
		return qc_no_figure(QC_TOO_COARSE);
	return cost;
}

static void poll_percentiles(struct qc_figure *figure, const struct qc_snapshot *sum,
			     const struct qc_queues *queues)
{
	struct qc_buckets all = {};
	unsigned int i;

	for (i = 0; i < queues->count; i++)
		qc_buckets_merge(&all, &queues->queue[i].buckets[QC_HIST_POLL_COST]);

	/* Histograms and counters are not read at the same instant. */
	if (sum->source == QC_SOURCE_HOOKS &&
	    (sum->level != QC_LEVEL_FULL ||
	     (double)qc_buckets_total(&all) < 0.9 * figure[QC_FIG_PACKETS].x)) {
		qc_leave_out(figure, QC_FIG_P50, QC_FIG_P99,
			     "needs level full throughout: echo full > " QC_LEVEL_PARAMETER);
	} else {
		double batch = figure[QC_FIG_BATCH].x;

		figure[QC_FIG_P50] = less_drop_probe(percentile(sum, &all, 50, batch), queues);
		figure[QC_FIG_P99] = less_drop_probe(percentile(sum, &all, 99, batch), queues);
	}
	qc_buckets_free(&all);
}

static const char *why_no_cost(const struct qc_snapshot *sum, const struct qc_queues *queues)
{
	struct qc_value packets = qc_queues_total(queues, QC_PACKETS);
	struct qc_value busy = qc_queues_total(queues, QC_BUSY_CYCLES);

	if (!busy.measured || !packets.measured)
		return busy.measured ? packets.why : busy.why;
	if (packets.n)
		return NOT_TIMED;
	if (sum->received.n > qc_queues_total(&sum->rx, QC_PACKETS).n)
		return "no packet came through a queue's poll";
	return QC_NO_PACKETS;
}

static void path_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
			 const struct qc_queues *queues)
{
	struct qc_value packets = qc_timed_packets(queues);
	struct qc_value busy = qc_queues_total(queues, QC_BUSY_CYCLES);
	struct qc_value idle = qc_queues_total(queues, QC_EMPTY_CYCLES);
	struct qc_value polling = busy;

	if (sum->source != QC_SOURCE_HOOKS && !(busy.n && packets.n)) {
		qc_leave_out(figure, QC_FIG_RX, QC_FIG_PROBE, why_no_cost(sum, queues));
		figure[QC_FIG_CYCLES] = figure[QC_FIG_RX];
		return;
	}
	polling.n += idle.n;
	figure[QC_FIG_IDLE_PERCENT] = qc_ratio(idle, polling, QC_NO_PACKETS);
	figure[QC_FIG_IDLE_PERCENT].x *= 100;
	figure[QC_FIG_IDLE] = qc_ratio(idle, packets, QC_NO_PACKETS);
	figure[QC_FIG_PROBE] = qc_ratio(qc_queues_total(queues, QC_PROBE_CYCLES), packets,
					QC_NO_PACKETS);
	figure[QC_FIG_BATCH] = qc_ratio(packets, qc_queues_total(queues, QC_POLLS), QC_NO_PACKETS);
	figure[QC_FIG_CYCLES] = qc_ratio(busy, packets, QC_NO_PACKETS);
	if (!figure[QC_FIG_CYCLES].measured) {
		qc_leave_out(figure, QC_FIG_RX, QC_FIG_P99, figure[QC_FIG_CYCLES].why);
		return;
	}
	if (sum->source == QC_SOURCE_BPF)
		bpf_stage_figures(figure, sum, queues);
	else
		stage_figures(figure, queues);
	poll_percentiles(figure, sum, queues);
}

static void handler_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
			    const struct qc_queues *queues)
{
	struct qc_buckets costs = qc_buckets_of(&sum->handler.cost);

	qc_leave_out(figure, QC_FIG_RX, QC_FIG_PROBE, QC_HANDLER_ONLY);
	figure[QC_FIG_CYCLES] = handler_cost(queues);
	figure[QC_FIG_HANDLER] = figure[QC_FIG_CYCLES];
	if (queues->count != sum->rx.count) {
		qc_leave_out(figure, QC_FIG_P50, QC_FIG_P99,
			     "capmod has one histogram for all queues");
	} else if (!figure[QC_FIG_CYCLES].measured) {
		qc_leave_out(figure, QC_FIG_P50, QC_FIG_P99, figure[QC_FIG_CYCLES].why);
	} else {
		figure[QC_FIG_P50] = percentile(sum, &costs, 50, 1);
		figure[QC_FIG_P99] = percentile(sum, &costs, 99, 1);
		if (qc_buckets_total(&costs) < MIN_SAMPLES_FOR_P99)
			figure[QC_FIG_P99] = qc_no_figure(
				"fewer than 100 packets were timed; measure for longer");
	}
}

struct qc_figure qc_nanoseconds(struct qc_figure cycles, const struct qc_snapshot *sum)
{
	if (qc_counts_instructions(&sum->machine))
		return qc_no_figure("a cycle is an emulated instruction, which has no duration");
	if (!cycles.measured)
		return cycles;
	if (!sum->tsc_khz.n)
		return qc_no_figure("the TSC's rate is not known");
	return qc_figure(cycles.x * 1e6 / (double)sum->tsc_khz.n);
}

static struct qc_figure derive(const struct qc_queues *queues, enum qc_figure_id id)
{
	enum qc_derivation derivation = qc_figures[id].derivation;
	unsigned int i;
	u64 total = 0;

	if (derivation == QC_AS_GAUGE && queues->count != 1)
		return qc_no_figure(NULL);
	for (i = 0; i < queues->count; i++) {
		struct qc_value value = qc_figure_input(&queues->queue[i], id);

		if (!value.measured)
			return qc_no_figure(value.why);
		total += value.n;
	}
	if (derivation == QC_AS_PER_PACKET)
		return qc_ratio(qc_value(total), qc_queues_total(queues, QC_PACKETS),
				QC_NO_PACKETS);
	return qc_figure((double)total);
}

void qc_cost_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
		     const struct qc_queues *queues)
{
	unsigned int id;

	for (id = 0; id < QC_NR_FIGURES; id++)
		if (qc_figures[id].derivation != QC_BY_CODE)
			figure[id] = derive(queues, id);
	if (sum->scope == QC_SCOPE_PATH)
		path_figures(figure, sum, queues);
	else
		handler_figures(figure, sum, queues);
	figure[QC_FIG_NS] = qc_nanoseconds(figure[QC_FIG_CYCLES], sum);
	qc_disturbance_figures(figure, sum, queues);
	figure[QC_FIG_IRQ] = qc_irq_figure(figure, sum, queues);
}
