// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "record/cost.h"
#include "record/snapshot.h"

const char *const qc_event_state_names[QC_NR_EVENT_STATES] = {
	[QC_EVENT_COUNTED] = "counted",
	[QC_EVENT_UNSUPPORTED] = "unsupported",
	[QC_EVENT_NOT_COUNTED] = "not counted",
	[QC_EVENT_STUCK] = "stuck at zero",
};

int qc_events_find(const struct qc_events *events, const char *name)
{
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (!strcmp(events->event[i].name, name))
			return (int)i;
	return -1;
}

/* Where queue @index is, or belongs. */
static unsigned int position(const struct qc_events *events, unsigned int index)
{
	unsigned int at = index < events->nr_queues ? index : events->nr_queues;

	while (at && events->queue[at - 1].index >= index)
		at--;
	return at;
}

static struct qc_event_queue *find_queue(const struct qc_events *events, unsigned int index)
{
	unsigned int at = position(events, index);

	if (at < events->nr_queues && events->queue[at].index == index)
		return &events->queue[at];
	return NULL;
}

struct qc_event_queue *qc_events_queue(struct qc_events *events, unsigned int index)
{
	struct qc_event_queue *queue = find_queue(events, index);
	unsigned int at = position(events, index);

	if (queue)
		return queue;
	queue = reallocarray(events->queue, events->nr_queues + 1, sizeof(*queue));
	if (!queue)
		return NULL;
	events->queue = queue;
	queue += at;
	memmove(queue + 1, queue, (events->nr_queues++ - at) * sizeof(*queue));
	*queue = (struct qc_event_queue){ .index = index };
	return queue;
}

int qc_events_copy(struct qc_events *to, const struct qc_events *from)
{
	size_t size = from->nr_queues * sizeof(*from->queue);

	*to = *from;
	to->queue = size ? malloc(size) : NULL;
	if (to->queue)
		memcpy(to->queue, from->queue, size);
	else
		to->nr_queues = 0;
	return to->nr_queues == from->nr_queues ? 0 : -1;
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
		if (last->of[i].count < first->of[i].count ||
		    last->of[i].packets < first->of[i].packets)
			return true;
	return last->packets < first->packets;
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
	sum->packets += last->packets - first->packets;
	for (i = 0; i < QC_MAX_EVENTS; i++) {
		sum->of[i].count += last->of[i].count - first->of[i].count;
		sum->of[i].packets += last->of[i].packets - first->of[i].packets;
	}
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
 * Each queue is scaled by itself: the events take turns differently on each
 * CPU, and pooling the counts would favour the queues with the longer turns.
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
