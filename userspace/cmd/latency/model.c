// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "cmd/latency/model.h"
#include "record/figures/cost.h"

/* Below this, the 99th percentile of a sample is only its maximum. */
#define MIN_PACKETS_FOR_P99 100

const char *const qc_direction_names[] = { "in", "out" };

const char *const qc_latency_fate_names[] = {
	"read", "completed", "queued", "consumed", "segmented", "forwarded", "dropped",
};

const char *const qc_latency_stage_names[][QC_LATENCY_STAGES] = {
	{ "interrupt", "poll", "stack", "socket", "wakeup", "receive", "total" },
	{ "send", "stack", "qdisc", "doorbell", "completion", NULL, "total" },
};

struct qc_stage_totals {
	struct qc_hist hist;
	u64 packets;
	u64 least;
	u64 most;
	const char *why; /* the latest packet that lacked it did */
};

void qc_latency_free(struct qc_latency *latency)
{
	free(latency->direction[QC_IN].queue);
	free(latency->direction[QC_OUT].queue);
	*latency = (struct qc_latency){};
}

static void widen(struct qc_stage_totals *stage, u64 least, u64 most, u64 packets)
{
	if (!stage->packets || least < stage->least)
		stage->least = least;
	if (most > stage->most)
		stage->most = most;
	stage->packets += packets;
}

static void count(struct qc_stage_totals *stage, struct qc_value time)
{
	if (!time.measured) {
		stage->why = time.why;
		return;
	}
	qc_hist_add(&stage->hist, time.n, 1);
	widen(stage, time.n, time.n, 1);
}

static void rank(struct qc_latency_direction *results, unsigned int limit,
		 const struct qc_packet_times *times)
{
	u64 total = times->stage[QC_TOTAL].n;
	unsigned int at = results->nr_slowest;

	while (at && results->slowest[at - 1].stage[QC_TOTAL].n < total)
		at--;
	if (at >= limit)
		return;
	if (results->nr_slowest < limit)
		results->nr_slowest++;
	memmove(&results->slowest[at + 1], &results->slowest[at],
		(results->nr_slowest - 1 - at) * sizeof(*times));
	results->slowest[at] = *times;
}

void qc_latency_add(struct qc_latency_totals *totals, struct qc_packet_times *times)
{
	struct qc_latency_direction *results = &totals->latency->direction[times->direction];
	struct qc_stage_totals **stages = totals->queue[times->direction];
	unsigned int i;
	u64 total = 0;

	if (times->queue >= QC_MAX_QUEUES)
		times->queue = QC_NO_QUEUE;
	stages += times->queue == QC_NO_QUEUE ? QC_MAX_QUEUES : times->queue;
	if (!*stages) {
		*stages = calloc(QC_LATENCY_STAGES, sizeof(**stages));
		results->nr_queues += !!*stages;
	}
	if (!*stages) {
		totals->out_of_memory = true;
		return;
	}
	for (i = 0; i < QC_TOTAL; i++)
		total += times->stage[i].n;
	if (!times->stage[QC_TOTAL].measured)
		times->stage[QC_TOTAL] = qc_value(total);
	for (i = 0; i < QC_LATENCY_STAGES; i++)
		count(*stages + i, times->stage[i]);
	results->fate[times->fate]++;
	rank(results, totals->slowest, times);
}

/* A bucket's middle may lie beyond anything that was seen. */
static struct qc_figure percentile(const struct qc_stage_totals *stage, unsigned int percent)
{
	double middle = qc_hist_percentile(&stage->hist, percent).x;

	return qc_figure(round(fmin(fmax(middle, (double)stage->least), (double)stage->most)));
}

static void summarize(struct qc_stage_times *stage, const struct qc_stage_totals *totals)
{
	unsigned int i;

	stage->packets = totals->packets;
	for (i = 0; i < QC_NR_QUANTILES; i++)
		stage->figure[i] = qc_no_figure(totals->why ?: "no packet was seen");
	if (!stage->packets)
		return;
	stage->figure[QC_P50] = percentile(totals, 50);
	stage->figure[QC_P99] = qc_no_figure("it needs 100 packets");
	if (stage->packets >= MIN_PACKETS_FOR_P99)
		stage->figure[QC_P99] = percentile(totals, 99);
	stage->figure[QC_MAXIMUM] = qc_figure((double)totals->most);
}

static void merge(struct qc_stage_totals *all, const struct qc_stage_totals *stage)
{
	unsigned int i;

	all->why = stage->why ?: all->why;
	if (!stage->packets)
		return;
	for (i = 0; i < QC_HIST_BUCKETS; i++)
		all->hist.bucket[i] += stage->hist.bucket[i];
	widen(all, stage->least, stage->most, stage->packets);
}

static void finish_direction(struct qc_latency_direction *results,
			     struct qc_stage_totals *const *stages)
{
	struct qc_stage_totals all[QC_LATENCY_STAGES] = {};
	struct qc_latency_queue *queue = results->queue;
	unsigned int index, i;

	for (index = 0; index <= QC_MAX_QUEUES; index++) {
		if (!stages[index])
			continue;
		queue->index = index < QC_MAX_QUEUES ? index : QC_NO_QUEUE;
		for (i = 0; i < QC_LATENCY_STAGES; i++) {
			summarize(&queue->stage[i], &stages[index][i]);
			merge(&all[i], &stages[index][i]);
		}
		queue++;
	}
	for (i = 0; i < QC_LATENCY_STAGES; i++)
		summarize(&results->all.stage[i], &all[i]);
}

int qc_latency_finish(struct qc_latency_totals *totals, struct qc_error *err)
{
	unsigned int direction, index;

	for (direction = 0; direction < QC_NR_DIRECTIONS; direction++) {
		struct qc_latency_direction *results = &totals->latency->direction[direction];

		results->queue = calloc(results->nr_queues + 1, sizeof(*results->queue));
		if (results->queue)
			finish_direction(results, totals->queue[direction]);
		else
			totals->out_of_memory = true;
		for (index = 0; index <= QC_MAX_QUEUES; index++)
			free(totals->queue[direction][index]);
	}
	return totals->out_of_memory ? qc_no_memory(err) : 0;
}
