// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "base/indexed.h"
#include "record/figures/cost.h"
#include "record/snapshot.h"

const char *const qc_event_state_names[QC_NR_EVENT_STATES] = {
	[QC_EVENT_COUNTED] = "counted",
	[QC_EVENT_UNSUPPORTED] = "unsupported",
	[QC_EVENT_NOT_COUNTED] = "not counted",
	[QC_EVENT_STUCK] = "stuck at zero",
};

const struct qc_field qc_event_count_fields[] = {
	{ "count", &qc_uint_type, QC_MEMBER(struct qc_event_count, count), QC_COUNTER },
	{ "packets", &qc_uint_type, QC_MEMBER(struct qc_event_count, packets), QC_COUNTER },
	{},
};

const struct qc_field qc_event_queue_fields[] = {
	{ "queue", &qc_uint_type, QC_MEMBER(struct qc_event_queue, index), QC_WRITE_ONLY },
	{ "packets", &qc_uint_type, QC_MEMBER(struct qc_event_queue, packets), QC_COUNTER },
	{},
};

int qc_events_find(const struct qc_events *events, const char *name)
{
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (!strcmp(events->event[i].name, name))
			return (int)i;
	return -1;
}

static struct qc_event_queue *find_queue(const struct qc_events *events, unsigned int index)
{
	return qc_indexed_find(events->queue, events->nr_queues, index);
}

struct qc_event_queue *qc_events_queue(struct qc_events *events, unsigned int index)
{
	return qc_indexed_get(events, queue, nr_queues, index);
}

int qc_events_copy(struct qc_events *to, const struct qc_events *from)
{
	*to = *from;
	return qc_array_unshare(to, queue, nr_queues);
}

void qc_events_free(struct qc_events *events)
{
	free(events->queue);
	memset(events, 0, sizeof(*events));
}

static bool same_list(const struct qc_events *a, const struct qc_events *b)
{
	unsigned int i;

	for (i = 0; i < a->count; i++)
		if (qc_events_find(b, a->event[i].name) != (int)i)
			return false;
	return a->count == b->count;
}

static bool went_back(const struct qc_event_queue *first, const struct qc_event_queue *last)
{
	unsigned int i;

	for (i = 0; i < QC_MAX_EVENTS; i++)
		if (qc_fields_fell(qc_event_count_fields, &first->of[i], &last->of[i]))
			return true;
	return qc_fields_fell(qc_event_queue_fields, first, last);
}

static int add_queue(struct qc_events *sums, const struct qc_event_queue *first,
		     const struct qc_event_queue *last)
{
	static const struct qc_event_queue nothing;
	struct qc_event_queue *sum;
	unsigned int i;

	first = first ?: &nothing;
	if (went_back(first, last))
		return 0;
	sum = qc_events_queue(sums, last->index);
	if (!sum)
		return -1;
	qc_fields_add(sum, qc_event_queue_fields, first, last);
	for (i = 0; i < QC_MAX_EVENTS; i++)
		qc_fields_add(&sum->of[i], qc_event_count_fields, &first->of[i], &last->of[i]);
	return 0;
}

/* Counts carry their own packets, so leaving a step out skews no figure. */
int qc_events_add(struct qc_events *sum, const struct qc_snapshot *first,
		  const struct qc_snapshot *last)
{
	const struct qc_events *then = &first->events, *now = &last->events;
	unsigned int i;

	if (!now->measured || !same_list(then, now) || (sum->measured && !same_list(sum, now)))
		return 0;
	sum->measured = true;
	sum->covers = now->covers;
	sum->count = now->count;
	memcpy(sum->event, now->event, sizeof(sum->event));
	for (i = 0; i < now->nr_queues; i++)
		if (add_queue(sum, find_queue(then, now->queue[i].index), &now->queue[i]))
			return -1;
	return 0;
}

static struct qc_event_figure no_figure(enum qc_event_state state, const char *why)
{
	why = qc_intern("%s: %s", qc_event_state_names[state], qc_why(why));
	return (struct qc_event_figure){ qc_no_figure(why), .state = state };
}

/*
 * Each queue is scaled by itself: the events are multiplexed differently on each
 * CPU, and pooling the counts would favour the queues that were counted longer.
 */
static struct qc_event_figure scale(const struct qc_event_queue *queue, unsigned int nr_queues,
				    int event)
{
	double total = 0, seen = 0, counted = 0, all = 0;

	for (; nr_queues--; queue++) {
		const struct qc_event_count *of = &queue->of[event];

		all += (double)queue->packets;
		if (!of->packets)
			continue;
		counted += (double)of->packets;
		seen += (double)queue->packets;
		total += (double)of->count * (double)queue->packets / (double)of->packets;
	}
	if (all <= 0)
		return no_figure(QC_EVENT_NOT_COUNTED, QC_NO_PACKETS);
	if (seen <= 0)
		return no_figure(
			QC_EVENT_NOT_COUNTED,
			"it had no counter during any poll; ask for fewer events, or stop other users of perf");
	return (struct qc_event_figure){ qc_figure(total / seen), .percent = 100 * counted / all,
					 .scaled = counted < all };
}

struct qc_event_figure qc_events_per_packet(const struct qc_events *events, const char *name,
					    int queue)
{
	int i = qc_events_find(events, name);
	const struct qc_event_queue *one;

	if (i < 0)
		return no_figure(QC_EVENT_NOT_COUNTED, "--events did not ask for it");
	if (events->event[i].state != QC_EVENT_COUNTED)
		return no_figure(events->event[i].state, events->event[i].why);
	if (queue == QC_ALL_QUEUES)
		return scale(events->queue, events->nr_queues, i);
	one = find_queue(events, queue);
	return scale(one, !!one, i);
}

bool qc_events_have_ipc(const struct qc_events *events)
{
	return qc_events_find(events, QC_EVENT_INSTRUCTIONS) >= 0 &&
	       qc_events_find(events, QC_EVENT_CPU_CYCLES) >= 0;
}

struct qc_event_figure qc_events_ipc(const struct qc_events *events, int queue)
{
	struct qc_event_figure ipc, cycles;

	ipc = qc_events_per_packet(events, QC_EVENT_INSTRUCTIONS, queue);
	cycles = qc_events_per_packet(events, QC_EVENT_CPU_CYCLES, queue);
	if (!ipc.value.measured)
		return ipc;
	if (!cycles.value.measured)
		return cycles;
	if (cycles.value.x <= 0)
		return no_figure(QC_EVENT_STUCK, "the polls seemed to take no cycles");
	ipc.value.x /= cycles.value.x;
	ipc.percent = fmin(ipc.percent, cycles.percent);
	ipc.scaled |= cycles.scaled;
	return ipc;
}
