// SPDX-License-Identifier: GPL-2.0
/* Events as JSON. docs/events.md describes it. */
#include <math.h>

#include "record/json/codec.h"

/* A miss in 10,000 packets is worth seeing, so thousandths would not do. */
#define MILLIONTHS 1e6

#define AT(member) QC_MEMBER(struct qc_event, member)

static const struct qc_field event_fields[] = {
	{ "name", &qc_string_type, AT(name) },
	{ "state", &qc_enum_type, AT(state), QC_NAMES(qc_event_state_names) },
	{ "counter", &qc_string_type, AT(counter), QC_OMIT_EMPTY },
	{ "why", &qc_string_type, AT(why), QC_OMIT_EMPTY },
	{},
};

static json_t *queue_json(const struct qc_events *events, const struct qc_event_queue *queue)
{
	json_t *json = qc_fields_put(json_object(), qc_event_queue_fields, queue);
	json_t *counts = qc_json_child(json, "counts");
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (queue->of[i].packets)
			qc_fields_put(qc_json_child(counts, events->event[i].name),
				      qc_event_count_fields, &queue->of[i]);
	return json;
}

void qc_events_put(json_t *json, const struct qc_events *events)
{
	json_t *list, *queues;
	unsigned int i;

	if (!events->measured)
		return;
	json = qc_json_child(json, "events");
	if (events->covers)
		qc_json_put(json, "covers", json_string(events->covers));
	list = json_array();
	for (i = 0; i < events->count; i++)
		qc_json_append(list, qc_fields_put(json_object(), event_fields, &events->event[i]));
	qc_json_put(json, "list", list);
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
	struct qc_event event = {};

	qc_fields_get(&event, event_fields, json, bad);
	if (events->count == QC_MAX_EVENTS || qc_events_find(events, event.name) >= 0)
		qc_json_refuse(bad, "list");
	else
		events->event[events->count++] = event;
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
	qc_fields_get(queue, qc_event_queue_fields, json, bad);
	for (i = 0; i < events->count; i++) {
		json_t *of = json_object_get(counts, events->event[i].name);

		if (of)
			qc_fields_get(&queue->of[i], qc_event_count_fields, of, bad);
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
