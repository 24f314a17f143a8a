// SPDX-License-Identifier: GPL-2.0
/* A latency run as JSON, both ways. docs/latency.md describes it. */
#include <stdlib.h>

#include "cmd/latency/model.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

static const char *const quantile_keys[] = { "p50_ns", "p99_ns", "max_ns" };

static void put_queue(json_t *object, const struct qc_field *field, const void *member)
{
	u16 queue = *(const u16 *)member;

	qc_json_put(object, field->key, queue == QC_NO_QUEUE ? json_null() : json_integer(queue));
}

static void get_queue(void *member, const struct qc_field *field, const json_t *object,
		      const char **bad)
{
	struct qc_value queue = qc_get_value(object, field->key, bad);

	if (queue.n >= QC_MAX_QUEUES)
		qc_json_refuse(bad, field->key);
	*(u16 *)member = queue.measured ? queue.n : QC_NO_QUEUE;
}

static const struct qc_type queue_type = { .put = put_queue, .get = get_queue };

static const struct qc_field queue_fields[] = {
	{ "queue", &queue_type, QC_MEMBER(struct qc_latency_queue, index) },
	{},
};

static const struct qc_field times_fields[] = {
	{ "start_ns", &qc_uint_type, QC_MEMBER(struct qc_packet_times, start) },
	{ "queue", &queue_type, QC_MEMBER(struct qc_packet_times, queue) },
	{ "fate", &qc_enum_type, QC_MEMBER(struct qc_packet_times, fate),
	  QC_NAMES(qc_latency_fate_names) },
	{ "bytes", &qc_uint_type, QC_MEMBER(struct qc_packet_times, packet.length), QC_MAY_LACK },
	{ "ip_protocol", &qc_uint_type, QC_MEMBER(struct qc_packet_times, packet.protocol),
	  QC_NULL_EMPTY },
	{ "source_port", &qc_uint_type, QC_MEMBER(struct qc_packet_times, packet.source_port),
	  QC_NULL_EMPTY },
	{ "destination_port", &qc_uint_type,
	  QC_MEMBER(struct qc_packet_times, packet.destination_port), QC_NULL_EMPTY },
	{ "pid", &qc_uint_type, QC_MEMBER(struct qc_packet_times, process.pid), QC_NULL_EMPTY },
	{ "process", &qc_text_type, QC_MEMBER(struct qc_packet_times, process.name),
	  QC_NULL_EMPTY },
	{},
};

static const struct qc_field latency_fields[] = {
	{ "machine", &qc_object_type, QC_MEMBER(struct qc_latency, machine),
	  .fields = qc_machine_fields },
	{ "port", &qc_object_type, QC_MEMBER(struct qc_latency, port), .fields = qc_port_fields },
	{ "process", &qc_text_type, QC_MEMBER(struct qc_latency, process), QC_NULL_EMPTY,
	  "filter" },
	{ "port", &qc_uint_type, QC_MEMBER(struct qc_latency, port_filter), QC_NULL_EMPTY,
	  "filter" },
	{ "time_ns", &qc_uint_type, QC_MEMBER(struct qc_latency, time_ns) },
	{ "duration_ns", &qc_uint_type, QC_MEMBER(struct qc_latency, duration) },
	{ "traced_ns", &qc_uint_type, QC_MEMBER(struct qc_latency, traced) },
	{ "windows", &qc_uint_type, QC_MEMBER(struct qc_latency, windows) },
	{ "overflows", &qc_uint_type, QC_MEMBER(struct qc_latency, overflows) },
	{},
};

static json_t *stages_json(const struct qc_latency_queue *queue, const char *const *names)
{
	json_t *stages = json_object(), *json;
	unsigned int i, j;

	for (i = 0; i < QC_LATENCY_STAGES; i++) {
		if (!names[i])
			continue;
		json = qc_json_child(stages, names[i]);
		qc_json_put(json, "packets", qc_json_u64(queue->stage[i].packets));
		for (j = 0; j < QC_NR_QUANTILES; j++) {
			struct qc_figure figure = queue->stage[i].figure[j];

			qc_put_value(json, quantile_keys[j],
				     figure.measured ? qc_value((u64)figure.x) :
						       qc_no_value(qc_why(figure.why)));
		}
	}
	return stages;
}

static json_t *times_json(const struct qc_packet_times *times)
{
	const char *const *names = qc_latency_stage_names[times->direction];
	json_t *json = qc_fields_put(json_object(), times_fields, times);
	unsigned int i;

	for (i = 0; i < QC_LATENCY_STAGES; i++)
		if (names[i])
			qc_put_value(qc_json_child(json, "stages_ns"), names[i], times->stage[i]);
	return json;
}

static json_t *direction_json(const struct qc_latency_direction *results, const char *const *names)
{
	json_t *json, *queues, *slowest;
	unsigned int i;

	if (!results->watched)
		return json_null();
	json = json_object();
	queues = json_array();
	slowest = json_array();
	qc_json_put(json, "packets", qc_json_u64(results->all.stage[QC_TOTAL].packets));
	qc_json_put(json, "unfinished", qc_json_u64(results->unfinished));
	for (i = 0; i < QC_NR_LATENCY_FATES; i++)
		qc_json_put(qc_json_child(json, "fates"), qc_latency_fate_names[i],
			    qc_json_u64(results->fate[i]));
	qc_json_put(json, "stages", stages_json(&results->all, names));
	for (i = 0; i < results->nr_queues; i++) {
		json_t *queue = qc_fields_put(json_object(), queue_fields, &results->queue[i]);

		qc_json_put(queue, "stages", stages_json(&results->queue[i], names));
		qc_json_append(queues, queue);
	}
	qc_json_put(json, "queues", queues);
	for (i = 0; i < results->nr_slowest; i++)
		qc_json_append(slowest, times_json(&results->slowest[i]));
	qc_json_put(json, "slowest", slowest);
	return json;
}

json_t *qc_latency_json(const struct qc_latency *latency)
{
	json_t *json = json_pack("{si,ss,ss}", "format", QC_FORMAT, "type", "latency",
				 "environment", qc_environment_names[latency->machine.environment]);
	unsigned int i;

	qc_fields_put(json, latency_fields, latency);
	for (i = 0; i < QC_NR_DIRECTIONS; i++)
		qc_json_put(json, qc_direction_names[i],
			    direction_json(&latency->direction[i], qc_latency_stage_names[i]));
	return json;
}

static void get_stages(struct qc_latency_queue *queue, const json_t *object,
		       const char *const *names, const char **bad)
{
	json_t *stages = qc_json_get(object, "stages", JSON_OBJECT, bad), *json;
	unsigned int i, j;

	for (i = 0; i < QC_LATENCY_STAGES; i++) {
		if (!names[i])
			continue;
		json = qc_json_get(stages, names[i], JSON_OBJECT, bad);
		queue->stage[i].packets = qc_json_get_u64(json, "packets", bad);
		for (j = 0; j < QC_NR_QUANTILES; j++)
			queue->stage[i].figure[j] = qc_get_figure(json, quantile_keys[j], bad);
	}
}

static void get_times(struct qc_packet_times *times, const json_t *json, const char **bad)
{
	const char *const *names = qc_latency_stage_names[times->direction];
	json_t *stages = qc_json_get(json, "stages_ns", JSON_OBJECT, bad);
	unsigned int i;

	qc_fields_get(times, times_fields, json, bad);
	for (i = 0; i < QC_LATENCY_STAGES; i++)
		if (names[i])
			times->stage[i] = qc_get_value(stages, names[i], bad);
}

static void get_direction(struct qc_latency_direction *results, enum qc_direction direction,
			  const json_t *json, const char **bad)
{
	json_t *queues = qc_json_get(json, "queues", JSON_ARRAY, bad),
	       *slowest = qc_json_get(json, "slowest", JSON_ARRAY, bad),
	       *fates = qc_json_get(json, "fates", JSON_OBJECT, bad), *each;
	size_t i;

	results->watched = true;
	results->unfinished = qc_json_get_u64(json, "unfinished", bad);
	for (i = 0; i < QC_NR_LATENCY_FATES; i++)
		results->fate[i] = qc_json_get_u64(fates, qc_latency_fate_names[i], bad);
	get_stages(&results->all, json, qc_latency_stage_names[direction], bad);
	if (json_array_size(queues) <= QC_MAX_QUEUES + 1)
		results->queue = calloc(json_array_size(queues) + 1, sizeof(*results->queue));
	if (!results->queue || json_array_size(slowest) > QC_MAX_SLOWEST) {
		qc_json_refuse(bad, results->queue ? "slowest" : "queues");
		return;
	}
	json_array_foreach(queues, i, each) {
		qc_fields_get(&results->queue[i], queue_fields, each, bad);
		get_stages(&results->queue[results->nr_queues++], each,
			   qc_latency_stage_names[direction], bad);
	}
	json_array_foreach(slowest, i, each) {
		results->slowest[i].direction = direction;
		get_times(&results->slowest[results->nr_slowest++], each, bad);
	}
}

void qc_get_latency(struct qc_latency *latency, const json_t *json, const char **bad)
{
	unsigned int i;

	if (!json_is_object(json_object_get(json, "filter")))
		qc_json_refuse(bad, "filter");
	qc_fields_get(latency, latency_fields, json, bad);
	for (i = 0; i < QC_NR_DIRECTIONS; i++) {
		const char *key = qc_direction_names[i];

		if (!json_is_null(json_object_get(json, key)))
			get_direction(&latency->direction[i], i,
				      qc_json_get(json, key, JSON_OBJECT, bad), bad);
	}
}
