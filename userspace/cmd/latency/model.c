// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "cmd/latency/model.h"
#include "record/cost.h"

/* Below this, the 99th percentile of a sample is only its maximum. */
#define MIN_PACKETS_FOR_P99 100

const char *const qc_direction_names[] = { "in", "out" };

const char *const qc_ending_names[] = {
	"read", "completed", "queued", "consumed", "segmented", "forwarded", "dropped",
};

const char *const qc_leg_names[][QC_NR_LEGS] = {
	{ "interrupt", "poll", "stack", "socket", "wakeup", "receive", "total" },
	{ "send", "stack", "qdisc", "doorbell", "completion", NULL, "total" },
};

struct qc_leg_totals {
	struct qc_hist hist;
	u64 packets;
	u64 least;
	u64 most;
	const char *why; /* the latest packet that lacked it did */
};

void qc_latency_free(struct qc_latency *latency)
{
	free(latency->way[QC_IN].queue);
	free(latency->way[QC_OUT].queue);
	*latency = (struct qc_latency){};
}

static void widen(struct qc_leg_totals *leg, u64 least, u64 most, u64 packets)
{
	if (!leg->packets || least < leg->least)
		leg->least = least;
	if (most > leg->most)
		leg->most = most;
	leg->packets += packets;
}

static void count(struct qc_leg_totals *leg, struct qc_value time)
{
	if (!time.measured) {
		leg->why = time.why;
		return;
	}
	qc_hist_add(&leg->hist, time.n, 1);
	widen(leg, time.n, time.n, 1);
}

static void rank(struct qc_latency_way *way, unsigned int limit, const struct qc_passage *passage)
{
	u64 total = passage->leg[QC_TOTAL].n;
	unsigned int at = way->nr_slowest;

	while (at && way->slowest[at - 1].leg[QC_TOTAL].n < total)
		at--;
	if (at >= limit)
		return;
	if (way->nr_slowest < limit)
		way->nr_slowest++;
	memmove(&way->slowest[at + 1], &way->slowest[at],
		(way->nr_slowest - 1 - at) * sizeof(*passage));
	way->slowest[at] = *passage;
}

void qc_latency_add(struct qc_latency_totals *totals, struct qc_passage *passage)
{
	struct qc_latency_way *way = &totals->latency->way[passage->direction];
	struct qc_leg_totals **legs = totals->queue[passage->direction];
	unsigned int i;
	u64 total = 0;

	if (passage->queue >= QC_MAX_QUEUES)
		passage->queue = QC_NO_QUEUE;
	legs += passage->queue == QC_NO_QUEUE ? QC_MAX_QUEUES : passage->queue;
	if (!*legs) {
		*legs = calloc(QC_NR_LEGS, sizeof(**legs));
		way->nr_queues += !!*legs;
	}
	if (!*legs) {
		totals->out_of_memory = true;
		return;
	}
	for (i = 0; i < QC_TOTAL; i++)
		total += passage->leg[i].n;
	if (!passage->leg[QC_TOTAL].measured)
		passage->leg[QC_TOTAL] = qc_value(total);
	for (i = 0; i < QC_NR_LEGS; i++)
		count(*legs + i, passage->leg[i]);
	way->fate[passage->fate]++;
	rank(way, totals->slowest, passage);
}

/* A bucket's middle may lie beyond anything that was seen. */
static struct qc_figure percentile(const struct qc_leg_totals *leg, unsigned int percent)
{
	double middle = qc_hist_percentile(&leg->hist, percent).x;

	return qc_figure(round(fmin(fmax(middle, (double)leg->least), (double)leg->most)));
}

static void summarize(struct qc_leg *leg, const struct qc_leg_totals *totals)
{
	unsigned int i;

	leg->packets = totals->packets;
	for (i = 0; i < QC_NR_QUANTILES; i++)
		leg->figure[i] = qc_no_figure(totals->why ?: "no packet was seen");
	if (!leg->packets)
		return;
	leg->figure[QC_P50] = percentile(totals, 50);
	leg->figure[QC_P99] = leg->packets < MIN_PACKETS_FOR_P99 ?
				      qc_no_figure("it needs 100 packets") :
				      percentile(totals, 99);
	leg->figure[QC_MAXIMUM] = qc_figure((double)totals->most);
}

static void merge(struct qc_leg_totals *all, const struct qc_leg_totals *leg)
{
	unsigned int i;

	all->why = leg->why ?: all->why;
	if (!leg->packets)
		return;
	for (i = 0; i < QC_HIST_BUCKETS; i++)
		all->hist.bucket[i] += leg->hist.bucket[i];
	widen(all, leg->least, leg->most, leg->packets);
}

static void finish_way(struct qc_latency_way *way, struct qc_leg_totals *const *legs)
{
	struct qc_leg_totals all[QC_NR_LEGS] = {};
	struct qc_latency_queue *queue = way->queue;
	unsigned int index, i;

	for (index = 0; index <= QC_MAX_QUEUES; index++) {
		if (!legs[index])
			continue;
		queue->index = index < QC_MAX_QUEUES ? index : QC_NO_QUEUE;
		for (i = 0; i < QC_NR_LEGS; i++) {
			summarize(&queue->leg[i], &legs[index][i]);
			merge(&all[i], &legs[index][i]);
		}
		queue++;
	}
	for (i = 0; i < QC_NR_LEGS; i++)
		summarize(&way->all.leg[i], &all[i]);
}

int qc_latency_finish(struct qc_latency_totals *totals, struct qc_error *err)
{
	unsigned int direction, index;

	for (direction = 0; direction < QC_NR_DIRECTIONS; direction++) {
		struct qc_latency_way *way = &totals->latency->way[direction];

		way->queue = calloc(way->nr_queues + 1, sizeof(*way->queue));
		if (way->queue)
			finish_way(way, totals->queue[direction]);
		else
			totals->out_of_memory = true;
		for (index = 0; index <= QC_MAX_QUEUES; index++)
			free(totals->queue[direction][index]);
	}
	return totals->out_of_memory ? qc_no_memory(err) : 0;
}
