// SPDX-License-Identifier: GPL-2.0
/* Events as JSON. docs/events.md describes it. */
#include <math.h>

#include "record/codec.h"

/* A miss in 10,000 packets is worth seeing, so thousandths would not do. */
#define MILLIONTHS 1e6

static void put_text(json_t *json, const char *key, const char *text)
{
	if (text)
		qc_json_put(json, key, json_string(text));
}

static json_t *list_json(const struct qc_events *events)
{
	json_t *list = json_array();
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		const struct qc_event *event = &events->event[i];
		json_t *json = json_pack("{ss,ss}", "name", event->name, "state",
					 qc_event_state_names[event->state]);

		put_text(json, "counter", event->counter);
		put_text(json, "why", event->why);
		qc_json_append(list, json);
	}
	return list;
}

static json_t *queue_json(const struct qc_events *events, const struct qc_event_queue *queue)
{
	json_t *json = json_pack("{si,so}", "queue", queue->index, "packets",
				 qc_json_u64(queue->packets));
	json_t *counts = qc_json_child(json, "counts");
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (queue->of[i].packets)
			qc_json_put(counts, events->event[i].name,
				    json_pack("{so,so}", "count", qc_json_u64(queue->of[i].count),
					      "packets", qc_json_u64(queue->of[i].packets)));
	return json;
}

void qc_events_put(json_t *json, const struct qc_events *events)
{
	json_t *queues;
	unsigned int i;

	if (!events->measured)
		return;
	json = qc_json_child(json, "events");
	put_text(json, "covers", events->covers);
	qc_json_put(json, "list", list_json(events));
	queues = json_array();
	for (i = 0; i < events->nr_queues; i++)
		qc_json_append(queues, queue_json(events, &events->queue[i]));
	qc_json_put(json, "queues", queues);
}

static void put_figure(json_t *json, json_t *values, const char *name,
		       struct qc_event_figure figure)
{
	double rounded = round(figure.value.x * MILLIONTHS);

	if (figure.value.measured)
		qc_json_put(values, name, json_real(rounded / MILLIONTHS));
	else
		qc_put_unmeasured(values, name, figure.value.why);
	if (figure.scaled)
		qc_json_put(qc_json_child(json, "scaled_from_percent"), name,
			    qc_json_number(figure.percent));
}

static void put_figures(json_t *json, const struct qc_events *events, int queue)
{
	json_t *per_packet = qc_json_child(json, "per_packet");
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		const char *name = events->event[i].name;

		put_figure(json, per_packet, name, qc_events_per_packet(events, name, queue));
	}
	if (qc_events_have_ipc(events))
		put_figure(json, json, "ipc", qc_events_ipc(events, queue));
}

void qc_events_put_figures(json_t *json, const struct qc_events *events)
{
	json_t *queues, *queue;
	size_t i;

	if (!events->measured)
		return;
	qc_events_put(json, events);
	json = json_object_get(json, "events");
	put_figures(json, events, QC_ALL_QUEUES);
	queues = json_object_get(json, "queues");
	json_array_foreach(queues, i, queue)
		put_figures(queue, events, (int)events->queue[i].index);
}

static void get_event(struct qc_events *events, const json_t *json, const char **bad)
{
	const char *name = qc_get_interned(json, "name");

	if (!name || events->count == QC_MAX_EVENTS || qc_events_find(events, name) >= 0) {
		qc_json_refuse(bad, "list");
		return;
	}
	events->event[events->count++] = (struct qc_event){
		.name = name,
		.counter = qc_get_interned(json, "counter"),
		.state = QC_JSON_GET_NAME(json, "state", qc_event_state_names, bad),
		.why = qc_get_interned(json, "why"),
	};
}

static void get_queue(struct qc_events *events, const json_t *json, const char **bad)
{
	json_t *counts = qc_json_get(json, "counts", JSON_OBJECT, bad);
	u64 index = qc_json_get_u64(json, "queue", bad);
	struct qc_event_queue *queue;
	unsigned int i;

	queue = index < QC_MAX_QUEUES ? qc_events_queue(events, index) : NULL;
	if (!queue) {
		qc_json_refuse(bad, "queue");
		return;
	}
	queue->packets = qc_json_get_u64(json, "packets", bad);
	for (i = 0; i < events->count; i++) {
		json_t *of = json_object_get(counts, events->event[i].name);

		if (!of)
			continue;
		queue->of[i].count = qc_json_get_u64(of, "count", bad);
		queue->of[i].packets = qc_json_get_u64(of, "packets", bad);
	}
}

void qc_events_get(struct qc_events *events, const json_t *json, const char **bad)
{
	json_t *array, *item;
	size_t i;

	if (!json_object_get(json, "events"))
		return;
	json = qc_json_get(json, "events", JSON_OBJECT, bad);
	events->measured = true;
	events->covers = qc_get_interned(json, "covers");
	array = qc_json_get(json, "list", JSON_ARRAY, bad);
	json_array_foreach(array, i, item)
		get_event(events, item, bad);
	array = qc_json_get(json, "queues", JSON_ARRAY, bad);
	json_array_foreach(array, i, item)
		get_queue(events, item, bad);
}
