// SPDX-License-Identifier: GPL-2.0
#include "record/codec.h"
#include "record/drops.h"

/* Pairs of a bucket's floor and its count. An empty histogram is left out. */
static void put_hist(json_t *object, enum qc_hist_id id, const struct qc_hist *hist)
{
	json_t *pairs = json_array();
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		if (hist->bucket[i])
			qc_json_append(pairs, json_pack("[oo]", qc_json_u64(qc_hist_floor(i)),
							qc_json_u64(hist->bucket[i])));
	if (json_array_size(pairs))
		qc_json_put(qc_json_child(object, "histograms"), qc_hist_name(id), pairs);
	else
		json_decref(pairs);
}

static void get_hist(struct qc_hist *hist, const json_t *object, enum qc_hist_id id,
		     const char **bad)
{
	const char *name = qc_hist_name(id);
	json_t *pairs = json_object_get(json_object_get(object, "histograms"), name);
	json_t *pair;
	size_t i;

	json_array_foreach(pairs, i, pair)
		qc_hist_add(hist, qc_json_as_u64(json_array_get(pair, 0), name, bad),
			    qc_json_as_u64(json_array_get(pair, 1), name, bad));
}

static json_t *put_queue(json_t *json, const struct qc_queue *queue)
{
	unsigned int i;

	for (i = 0; i < QC_NR_COUNTERS; i++)
		qc_put_value(json, qc_counter_name(i), queue->count[i]);
	for (i = 0; i < QC_NR_DELAYS; i++)
		qc_put_value(json, qc_delay_name(i), queue->delay[i]);
	qc_put_value(json, "timed_packets", queue->timed);
	for (i = 0; i < QC_NR_GAUGES; i++)
		qc_put_value(json, qc_gauge_names[i], queue->gauge[i]);
	for (i = 0; i < QC_NR_HISTS; i++)
		put_hist(json, i, &queue->hist[i]);
	return json;
}

static json_t *queues_json(const struct qc_queues *queues)
{
	json_t *array = json_array();
	unsigned int i;

	for (i = 0; i < queues->count; i++) {
		const struct qc_queue *queue = &queues->queue[i];
		json_t *json = json_pack("{si}", "queue", queue->index);

		qc_json_append(array, put_queue(json, queue));
	}
	return array;
}

static void get_queue(struct qc_queues *queues, u64 index, const json_t *json, const char **bad)
{
	struct qc_queue *queue = NULL;
	unsigned int i;

	if (index < QC_MAX_QUEUES && !qc_queues_find(queues, index))
		queue = qc_queues_get(queues, index);
	if (!queue) {
		qc_json_refuse(bad, "queue");
		return;
	}
	for (i = 0; i < QC_NR_COUNTERS; i++)
		queue->count[i] = qc_get_value(json, qc_counter_name(i), bad);
	for (i = 0; i < QC_NR_DELAYS; i++)
		queue->delay[i] = qc_get_value(json, qc_delay_name(i), bad);
	queue->timed = qc_get_value(json, "timed_packets", bad);
	for (i = 0; i < QC_NR_GAUGES; i++)
		queue->gauge[i] = qc_get_value(json, qc_gauge_names[i], bad);
	for (i = 0; i < QC_NR_HISTS; i++)
		get_hist(&queue->hist[i], json, i, bad);
}

static void get_queues(struct qc_queues *queues, const json_t *object, const char *key,
		       const char **bad)
{
	json_t *array = qc_json_get(object, key, JSON_ARRAY, bad), *json;
	size_t i;

	json_array_foreach(array, i, json)
		get_queue(queues, qc_json_get_u64(json, "queue", bad), json, bad);
}

static void put_unqueued(json_t *json, const struct qc_queues *unqueued)
{
	unsigned int i;

	for (i = 0; i < unqueued->count; i++)
		qc_json_put(json, qc_unqueued_names[unqueued->queue[i].index],
			    put_queue(json_object(), &unqueued->queue[i]));
}

static void get_unqueued(struct qc_queues *unqueued, const json_t *object, const char **bad)
{
	unsigned int i;

	for (i = 0; i < QC_NR_UNQUEUED; i++) {
		json_t *json = json_object_get(object, qc_unqueued_names[i]);

		if (json_is_object(json))
			get_queue(unqueued, i, json, bad);
	}
}

static json_t *handler_json(const struct qc_handler *handler)
{
	json_t *json;

	if (!handler->name[0])
		return json_null();
	json = json_pack("{ss,so}", "name", handler->name, "generation",
			 qc_json_u64(handler->generation));
	qc_put_value(json, "packets", handler->work[QC_WORK_PACKETS]);
	qc_put_value(json, "bytes", handler->work[QC_WORK_BYTES]);
	qc_put_digest(json, "digest", handler->work[QC_WORK_DIGEST]);
	put_hist(json, QC_HIST_HANDLER_COST, &handler->cost);
	return json;
}

static void get_handler(struct qc_handler *handler, const json_t *json, const char **bad)
{
	if (json_is_null(json))
		return;
	QC_TEXT_SET(handler->name, qc_json_get_text(json, "name", bad));
	handler->generation = qc_json_get_u64(json, "generation", bad);
	handler->work[QC_WORK_PACKETS] = qc_get_value(json, "packets", bad);
	handler->work[QC_WORK_BYTES] = qc_get_value(json, "bytes", bad);
	handler->work[QC_WORK_DIGEST] = qc_get_digest(json, "digest", bad);
	get_hist(&handler->cost, json, QC_HIST_HANDLER_COST, bad);
}

json_t *qc_snapshot_json(const struct qc_snapshot *snapshot)
{
	json_t *json = json_pack("{ss}", "type", "snapshot");

	qc_json_put(json, "time_ns", qc_json_u64(snapshot->time_ns));
	qc_json_put(json, "clock_ns", qc_json_u64(snapshot->clock_ns));
	qc_json_put(json, "source", json_string(qc_source_names[snapshot->source]));
	qc_json_put(json, "path", json_string(qc_path_names[snapshot->path]));
	qc_json_put(json, "scope", json_string(qc_scope_names[snapshot->scope]));
	qc_json_put(json, "level", json_string(qc_level_names[snapshot->level]));
	qc_json_put(json, "generation", qc_json_u64(snapshot->generation));
	qc_json_put(json, "skew", qc_json_u64(snapshot->skew));
	qc_put_value(json, "stamp_cycles", snapshot->stamp_cycles);
	qc_put_value(json, "span_cycles", snapshot->span_cycles);
	qc_put_value(json, "received", snapshot->received);
	qc_put_value(json, "received_bytes", snapshot->received_bytes);
	qc_json_put(json, "packets_estimated", json_boolean(snapshot->estimated));
	qc_json_put(json, "port", qc_port_json(&snapshot->port));
	qc_json_put(json, "handler", handler_json(&snapshot->handler));
	qc_json_put(json, "rx", queues_json(&snapshot->rx));
	qc_json_put(json, "tx", queues_json(&snapshot->tx));
	put_unqueued(json, &snapshot->unqueued);
	qc_cpus_put(json, &snapshot->cpus);
	qc_drops_put(json, &snapshot->ledger);
	qc_json_put(json, "nic", qc_stats_json(&snapshot->nic));
	qc_json_put(json, "netdev", qc_stats_json(&snapshot->netdev));
	qc_ledger_put(json, &snapshot->ledger);
	qc_events_put(json, &snapshot->events);
	qc_platform_put(json, &snapshot->platform);
	return json;
}

void qc_get_snapshot(struct qc_snapshot *snapshot, const json_t *json, const char **bad)
{
	snapshot->time_ns = qc_json_get_u64(json, "time_ns", bad);
	snapshot->clock_ns = qc_json_get_u64(json, "clock_ns", bad);
	snapshot->source = qc_get_source(json, bad);
	snapshot->path = QC_JSON_GET_NAME(json, "path", qc_path_names, bad);
	snapshot->scope = QC_JSON_GET_NAME(json, "scope", qc_scope_names, bad);
	snapshot->level = QC_JSON_GET_NAME(json, "level", qc_level_names, bad);
	snapshot->generation = qc_json_get_u64(json, "generation", bad);
	snapshot->skew = qc_json_get_u64(json, "skew", bad);
	snapshot->stamp_cycles = qc_get_value(json, "stamp_cycles", bad);
	snapshot->span_cycles = qc_get_value(json, "span_cycles", bad);
	snapshot->received = qc_get_value(json, "received", bad);
	snapshot->received_bytes = qc_get_value(json, "received_bytes", bad);
	snapshot->estimated = json_is_true(json_object_get(json, "packets_estimated"));
	qc_get_port(&snapshot->port, json, bad);
	get_handler(&snapshot->handler, json_object_get(json, "handler"), bad);
	get_queues(&snapshot->rx, json, "rx", bad);
	get_queues(&snapshot->tx, json, "tx", bad);
	get_unqueued(&snapshot->unqueued, json, bad);
	qc_get_cpus(&snapshot->cpus, json, bad);
	qc_get_stats(&snapshot->nic, json, "nic", bad);
	qc_get_stats(&snapshot->netdev, json, "netdev", bad);
	qc_ledger_get(&snapshot->ledger, json, bad);
	if (!snapshot->ledger.measured)
		qc_drops_get(&snapshot->ledger,
			     snapshot->path == QC_PATH_DPDK ? QC_DPDK_NAMES_LIKE :
							      snapshot->port.driver,
			     json, bad);
	qc_events_get(&snapshot->events, json, bad);
	qc_platform_get(&snapshot->platform, json, bad);
}
