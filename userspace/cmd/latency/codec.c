// SPDX-License-Identifier: GPL-2.0
/* A latency run as JSON, both ways. docs/latency.md describes it. */
#include <stdlib.h>

#include "cmd/latency/model.h"
#include "record/codec.h"
#include "record/recording.h"

static const char *const quantile_keys[] = { "p50_ns", "p99_ns", "max_ns" };

static json_t *number_or_null(u64 number, u64 none)
{
	return number == none ? json_null() : qc_json_u64(number);
}

static json_t *text_or_null(const char *text)
{
	return *text ? json_string(text) : json_null();
}

static json_t *stages_json(const struct qc_latency_queue *queue, const char *const *names)
{
	json_t *stages = json_object(), *stage;
	unsigned int i, j;

	for (i = 0; i < QC_NR_LEGS; i++) {
		if (!names[i])
			continue;
		stage = qc_json_child(stages, names[i]);
		qc_json_put(stage, "packets", qc_json_u64(queue->leg[i].packets));
		for (j = 0; j < QC_NR_QUANTILES; j++) {
			struct qc_figure figure = queue->leg[i].figure[j];

			qc_put_value(stage, quantile_keys[j],
				     figure.measured ? qc_value((u64)figure.x) :
						       qc_no_value(qc_why(figure.why)));
		}
	}
	return stages;
}

static json_t *passage_json(const struct qc_passage *passage)
{
	const char *const *names = qc_leg_names[passage->direction];
	const struct qc_packet *packet = &passage->packet;
	json_t *json =
		json_pack("{so,so,ss,so,so,so,so,so,so}", "start_ns", qc_json_u64(passage->start),
			  "queue", number_or_null(passage->queue, QC_NO_QUEUE), "fate",
			  qc_ending_names[passage->fate], "bytes", qc_json_u64(packet->length),
			  "ip_protocol", number_or_null(packet->protocol, 0), "source_port",
			  number_or_null(packet->source_port, 0), "destination_port",
			  number_or_null(packet->destination_port, 0), "pid",
			  number_or_null(passage->process.pid, 0), "process",
			  text_or_null(passage->process.name));
	unsigned int i;

	for (i = 0; i < QC_NR_LEGS; i++)
		if (names[i])
			qc_put_value(qc_json_child(json, "stages_ns"), names[i], passage->leg[i]);
	return json;
}

static json_t *way_json(const struct qc_latency_way *way, const char *const *names)
{
	json_t *json = json_object(), *queues = json_array(), *slowest = json_array();
	unsigned int i;

	qc_json_put(json, "packets", qc_json_u64(way->all.leg[QC_TOTAL].packets));
	qc_json_put(json, "unfinished", qc_json_u64(way->unfinished));
	for (i = 0; i < QC_NR_ENDINGS; i++)
		qc_json_put(qc_json_child(json, "fates"), qc_ending_names[i],
			    qc_json_u64(way->fate[i]));
	qc_json_put(json, "stages", stages_json(&way->all, names));
	for (i = 0; i < way->nr_queues; i++)
		qc_json_append(queues, json_pack("{so,so}", "queue",
						 number_or_null(way->queue[i].index, QC_NO_QUEUE),
						 "stages", stages_json(&way->queue[i], names)));
	qc_json_put(json, "queues", queues);
	for (i = 0; i < way->nr_slowest; i++)
		qc_json_append(slowest, passage_json(&way->slowest[i]));
	qc_json_put(json, "slowest", slowest);
	return json;
}

json_t *qc_latency_json(const struct qc_latency *latency)
{
	json_t *json = json_pack("{si,ss,ss,so,so}", "format", QC_FORMAT, "type", "latency",
				 "environment", qc_environment_names[latency->machine.environment],
				 "machine", qc_machine_json(&latency->machine), "port",
				 qc_port_json(&latency->port));
	unsigned int i;

	qc_json_put(json, "filter",
		    json_pack("{so,so}", "process", text_or_null(latency->process), "port",
			      number_or_null(latency->port_filter, 0)));
	qc_json_put(json, "time_ns", qc_json_u64(latency->time_ns));
	qc_json_put(json, "duration_ns", qc_json_u64(latency->duration));
	qc_json_put(json, "traced_ns", qc_json_u64(latency->traced));
	qc_json_put(json, "windows", qc_json_u64(latency->windows));
	qc_json_put(json, "overflows", qc_json_u64(latency->overflows));
	for (i = 0; i < QC_NR_DIRECTIONS; i++)
		qc_json_put(json, qc_direction_names[i],
			    latency->way[i].watched ? way_json(&latency->way[i], qc_leg_names[i]) :
						      json_null());
	return json;
}

static u64 get_number(const json_t *object, const char *key, u64 none, u64 most, const char **bad)
{
	struct qc_value value = qc_get_value(object, key, bad);

	if (value.n > most)
		qc_json_refuse(bad, key);
	return value.measured ? value.n : none;
}

static u16 get_queue(const json_t *object, const char **bad)
{
	return get_number(object, "queue", QC_NO_QUEUE, QC_MAX_QUEUES - 1, bad);
}

static void get_stages(struct qc_latency_queue *queue, const json_t *object,
		       const char *const *names, const char **bad)
{
	json_t *stages = qc_json_get(object, "stages", JSON_OBJECT, bad), *stage;
	unsigned int i, j;

	for (i = 0; i < QC_NR_LEGS; i++) {
		if (!names[i])
			continue;
		stage = qc_json_get(stages, names[i], JSON_OBJECT, bad);
		queue->leg[i].packets = qc_json_get_u64(stage, "packets", bad);
		for (j = 0; j < QC_NR_QUANTILES; j++)
			queue->leg[i].figure[j] = qc_get_figure(stage, quantile_keys[j], bad);
	}
}

static void get_passage(struct qc_passage *passage, const json_t *json, const char **bad)
{
	const char *const *names = qc_leg_names[passage->direction];
	json_t *stages = qc_json_get(json, "stages_ns", JSON_OBJECT, bad);
	struct qc_packet *packet = &passage->packet;
	unsigned int i;

	passage->start = qc_json_get_u64(json, "start_ns", bad);
	passage->queue = get_queue(json, bad);
	passage->fate = QC_JSON_GET_NAME(json, "fate", qc_ending_names, bad);
	packet->length = get_number(json, "bytes", 0, UINT32_MAX, bad);
	packet->protocol = get_number(json, "ip_protocol", 0, UINT8_MAX, bad);
	packet->source_port = get_number(json, "source_port", 0, UINT16_MAX, bad);
	packet->destination_port = get_number(json, "destination_port", 0, UINT16_MAX, bad);
	passage->process.pid = get_number(json, "pid", 0, UINT32_MAX, bad);
	QC_TEXT_SET(passage->process.name, qc_json_text(json, "process"));
	for (i = 0; i < QC_NR_LEGS; i++)
		if (names[i])
			passage->leg[i] = qc_get_value(stages, names[i], bad);
}

static void get_way(struct qc_latency_way *way, enum qc_direction direction, const json_t *json,
		    const char **bad)
{
	json_t *queues = qc_json_get(json, "queues", JSON_ARRAY, bad),
	       *slowest = qc_json_get(json, "slowest", JSON_ARRAY, bad),
	       *fates = qc_json_get(json, "fates", JSON_OBJECT, bad), *each;
	size_t i;

	way->watched = true;
	way->unfinished = qc_json_get_u64(json, "unfinished", bad);
	for (i = 0; i < QC_NR_ENDINGS; i++)
		way->fate[i] = qc_json_get_u64(fates, qc_ending_names[i], bad);
	get_stages(&way->all, json, qc_leg_names[direction], bad);
	if (json_array_size(queues) <= QC_MAX_QUEUES + 1)
		way->queue = calloc(json_array_size(queues) + 1, sizeof(*way->queue));
	if (!way->queue || json_array_size(slowest) > QC_MAX_SLOWEST) {
		qc_json_refuse(bad, way->queue ? "slowest" : "queues");
		return;
	}
	json_array_foreach(queues, i, each) {
		way->queue[i].index = get_queue(each, bad);
		get_stages(&way->queue[way->nr_queues++], each, qc_leg_names[direction], bad);
	}
	json_array_foreach(slowest, i, each) {
		way->slowest[i].direction = direction;
		get_passage(&way->slowest[way->nr_slowest++], each, bad);
	}
}

void qc_get_latency(struct qc_latency *latency, const json_t *json, const char **bad)
{
	json_t *filter = qc_json_get(json, "filter", JSON_OBJECT, bad);
	unsigned int i;

	qc_get_machine(&latency->machine, json, bad);
	qc_get_port(&latency->port, json, bad);
	QC_TEXT_SET(latency->process, qc_json_text(filter, "process"));
	latency->port_filter = get_number(filter, "port", 0, UINT16_MAX, bad);
	latency->time_ns = qc_json_get_u64(json, "time_ns", bad);
	latency->duration = qc_json_get_u64(json, "duration_ns", bad);
	latency->traced = qc_json_get_u64(json, "traced_ns", bad);
	latency->windows = qc_json_get_u64(json, "windows", bad);
	latency->overflows = qc_json_get_u64(json, "overflows", bad);
	for (i = 0; i < QC_NR_DIRECTIONS; i++) {
		const char *key = qc_direction_names[i];

		if (!json_is_null(json_object_get(json, key)))
			get_way(&latency->way[i], i, qc_json_get(json, key, JSON_OBJECT, bad), bad);
	}
}
