// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "record/codec.h"
#include "record/recording.h"

enum {
	OF_ROW = 1,
	OF_QUEUE = 2,
	OF_BOTH = OF_ROW | OF_QUEUE,
};

static const struct field {
	const char *name;
	int owners;
	const char *group;
} fields[QC_NR_FIGURES] = {
	[QC_FIG_PACKETS] = { "packets", OF_BOTH },
	[QC_FIG_BYTES] = { "bytes", OF_BOTH },
	[QC_FIG_DROPS] = { "drops", OF_ROW },
	[QC_FIG_CYCLES] = { "cycles_per_packet", OF_BOTH },
	[QC_FIG_NS] = { "ns_per_packet", OF_BOTH },
	[QC_FIG_RX] = { "rx", OF_BOTH, "stages" },
	[QC_FIG_STACK] = { "stack", OF_BOTH, "stages" },
	[QC_FIG_HANDLER] = { "handler", OF_BOTH, "stages" },
	[QC_FIG_P50] = { "p50", OF_BOTH },
	[QC_FIG_P99] = { "p99", OF_BOTH },
	[QC_FIG_BATCH] = { "packets_per_poll", OF_BOTH },
	[QC_FIG_IDLE] = { "idle_cycles_per_packet", OF_BOTH },
	[QC_FIG_IDLE_PERCENT] = { "idle_percent", OF_BOTH },
	[QC_FIG_PROBE] = { "probe_cycles_per_packet", OF_BOTH },
	[QC_FIG_DISTURBED] = { "disturbed_percent", OF_BOTH },
	[QC_FIG_TX_PACKETS] = { "tx_packets", OF_ROW },
	[QC_FIG_TX_CYCLES] = { "tx_cycles_per_packet", OF_ROW },
	[QC_FIG_OFFERED] = { "offered_pps", OF_ROW },
	[QC_FIG_FRAME] = { "mean_frame_bytes", OF_ROW },
	[QC_FIG_BUSY_PERCENT] = { "busy_percent", OF_BOTH },
	[QC_FIG_SECONDS] = { "seconds", OF_ROW },
	[QC_FIG_CYCLES_MIN] = { "min", OF_ROW, "spread" },
	[QC_FIG_CYCLES_MAX] = { "max", OF_ROW, "spread" },
	[QC_FIG_SPREAD] = { "percent", OF_ROW, "spread" },
	[QC_FIG_CPU] = { "cpu", OF_QUEUE },
	[QC_FIG_RING_PEAK] = { "peak", OF_QUEUE, "ring" },
	[QC_FIG_RING_SIZE] = { "size", OF_QUEUE, "ring" },
	[QC_FIG_GAP_MAX] = { "gap_max_cycles", OF_QUEUE, "ring" },
	[QC_FIG_WAIT_MAX] = { "wait_max_cycles", OF_QUEUE, "ring" },
	[QC_FIG_REFILL_FAILED] = { "refill_failed", OF_QUEUE, "ring" },
	[QC_FIG_SHORT] = { "short", OF_QUEUE, "size_percent" },
	[QC_FIG_STANDARD] = { "standard", OF_QUEUE, "size_percent" },
	[QC_FIG_JUMBO] = { "jumbo", OF_QUEUE, "size_percent" },
};

static void put_figures(json_t *json, const struct qc_figure *figure, int owner)
{
	unsigned int i;

	for (i = 0; i < QC_NR_FIGURES; i++) {
		const struct field *field = &fields[i];

		if (field->owners & owner)
			qc_put_figure(field->group ? qc_json_child(json, field->group) : json,
				      field->name, figure[i]);
	}
}

static void get_figures(struct qc_figure *figure, const json_t *json, int owner, const char **bad)
{
	unsigned int i;

	for (i = 0; i < QC_NR_FIGURES; i++) {
		const struct field *field = &fields[i];

		if (field->owners & owner)
			figure[i] = qc_get_figure(field->group ?
							  json_object_get(json, field->group) :
							  json,
						  field->name, bad);
	}
}

static json_t *queue_rows_json(const struct qc_row *row)
{
	json_t *array = json_array();
	unsigned int i;

	for (i = 0; i < row->nr_queues; i++) {
		json_t *json = json_pack("{si}", "queue", row->queue[i].index);

		put_figures(json, row->queue[i].figure, OF_QUEUE);
		qc_json_append(array, json);
	}
	return array;
}

static void get_queue_rows(struct qc_row *row, const json_t *object, const char **bad)
{
	json_t *array = qc_json_get(object, "queues", JSON_ARRAY, bad), *json;
	size_t i;

	if (json_array_size(array) <= QC_MAX_QUEUES)
		row->queue = calloc(json_array_size(array) + 1, sizeof(*row->queue));
	if (!row->queue) {
		qc_json_refuse(bad, "queues");
		return;
	}
	json_array_foreach(array, i, json) {
		struct qc_queue_row *queue = &row->queue[row->nr_queues++];

		queue->index = qc_json_get_u64(json, "queue", bad);
		get_figures(queue->figure, json, OF_QUEUE, bad);
	}
}

static void put_unqueued(json_t *json, const struct qc_row *row)
{
	const struct qc_queue_row *unqueued;

	for (unqueued = row->unqueued; unqueued < row->unqueued + row->nr_unqueued; unqueued++)
		put_figures(qc_json_child(json, qc_unqueued_names[unqueued->index]),
			    unqueued->figure, OF_QUEUE);
}

static void get_unqueued(struct qc_row *row, const json_t *object, const char **bad)
{
	unsigned int i;

	for (i = 0; i < QC_NR_UNQUEUED; i++) {
		json_t *json = json_object_get(object, qc_unqueued_names[i]);
		struct qc_queue_row *unqueued = &row->unqueued[row->nr_unqueued];

		if (!json_is_object(json))
			continue;
		unqueued->index = i;
		get_figures(unqueued->figure, json, OF_QUEUE, bad);
		row->nr_unqueued++;
	}
}

static void put_context(json_t *json, const struct qc_row *row)
{
	json_t *notes = json_array();
	unsigned int i;

	qc_json_put(json, "source", json_string(qc_source_names[row->source]));
	qc_json_put(json, "packets_estimated", json_boolean(row->estimated));
	qc_json_put(json, "percentiles_of", json_string(qc_percentile_kind(row)));
	qc_json_put(json, "drops_by_reason", qc_stats_json(&row->drops));
	qc_json_put(json, "saturated", json_boolean(row->saturated));
	qc_json_put(json, "incomplete", json_boolean(row->incomplete));
	qc_json_put(json, "runs", json_integer(row->runs));
	if (row->traffic.measured)
		qc_put_digest(json, "traffic_id", row->traffic);
	qc_json_put(json, "time_ns", qc_json_u64(row->time_ns));
	qc_json_put(json, "saved", json_boolean(row->saved));
	qc_json_put(json, "machine", qc_machine_json(&row->machine));
	qc_json_put(json, "port", qc_port_json(&row->port));
	for (i = 0; i < QC_MAX_NOTES && row->note[i]; i++)
		qc_json_append(notes, json_string(row->note[i]));
	qc_json_put(json, "notes", notes);
	qc_cpus_put(json, &row->cpus);
	put_unqueued(json, row);
}

static void get_context(struct qc_row *row, const json_t *json, const char **bad)
{
	json_t *notes = json_object_get(json, "notes"), *note;
	size_t i;

	row->source = qc_get_source(json, bad);
	row->estimated = json_is_true(json_object_get(json, "packets_estimated"));
	qc_get_cpus(&row->cpus, json, bad);
	get_unqueued(row, json, bad);
	qc_get_stats(&row->drops, json, "drops_by_reason", bad);
	row->saturated = qc_json_get_bool(json, "saturated", bad);
	row->incomplete = qc_json_get_bool(json, "incomplete", bad);
	row->runs = qc_json_get_u64(json, "runs", bad);
	row->traffic = qc_get_digest(json, "traffic_id", bad);
	row->time_ns = qc_json_get_u64(json, "time_ns", bad);
	qc_get_machine(&row->machine, json, bad);
	qc_get_port(&row->port, json, bad);
	if (json_array_size(notes) > QC_MAX_NOTES)
		qc_json_refuse(bad, "notes");
	json_array_foreach(notes, i, note)
		if (i < QC_MAX_NOTES && json_is_string(note))
			qc_row_note(row, qc_intern("%s", json_string_value(note)));
}

json_t *qc_row_json(const struct qc_row *row)
{
	json_t *json = json_pack("{ss,ss,ss?}", "path", qc_path_names[row->path], "scope",
				 qc_scope_names[row->scope], "handler",
				 row->handler[0] ? row->handler : NULL);

	qc_put_digest(json, "digest", row->digest);
	put_figures(json, row->figure, OF_ROW);
	if (row->absent)
		qc_json_put(json, "absent", json_string(row->absent));
	else
		put_context(json, row);
	qc_json_put(json, "queues", queue_rows_json(row));
	qc_events_put_figures(json, &row->events);
	return json;
}

static void get_row(struct qc_row *row, const json_t *json, const char **bad)
{
	qc_row_absent(row, QC_JSON_GET_NAME(json, "path", qc_path_names, bad),
		      qc_get_interned(json, "absent"));
	if (row->absent)
		return;
	row->saved = true;
	row->scope = QC_JSON_GET_NAME(json, "scope", qc_scope_names, bad);
	QC_TEXT_SET(row->handler, qc_json_text(json, "handler"));
	row->digest = qc_get_digest(json, "digest", bad);
	get_figures(row->figure, json, OF_ROW, bad);
	get_context(row, json, bad);
	get_queue_rows(row, json, bad);
	qc_events_get(&row->events, json, bad);
}

json_t *qc_rows_json(const struct qc_row *rows, unsigned int count)
{
	const struct qc_machine *machine = qc_rows_machine(rows, count);
	json_t *paths = json_array();
	unsigned int i;

	for (i = 0; i < count; i++)
		qc_json_append(paths, qc_row_json(&rows[i]));
	return json_pack("{si,ss?,sb,so}", "format", QC_FORMAT, "environment",
			 machine ? qc_environment_names[machine->environment] : NULL, "exact",
			 machine && machine->exact, "paths", paths);
}

void qc_get_rows(struct qc_rows *rows, const json_t *json, const char **bad)
{
	json_t *paths = qc_json_get(json, "paths", JSON_ARRAY, bad), *path;
	struct qc_row row;
	size_t i;

	if (!json_array_size(paths))
		qc_json_refuse(bad, "paths");
	json_array_foreach(paths, i, path) {
		get_row(&row, path, bad);
		if (qc_rows_find(rows, row.path))
			qc_json_refuse(bad, "path");
		qc_rows_put(rows, &row);
		if (*bad)
			return;
	}
}
