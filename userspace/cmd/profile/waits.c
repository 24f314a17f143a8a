// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/profile/waits.h"

/* Of one tick: how far from one or two ticks a wait may be. */
#define TICK_SLACK_PERCENT 15

/* Waits of any length up to two ticks would have 40% of their time there. */
#define CLUSTER_PERCENT 60
#define CLUSTER_WAITS 10

#define MAX_PLACES 8192

const char *const qc_wait_kind_names[QC_NR_WAIT_KINDS] = {
	[QC_WAIT_RUNNING] = "running",	   [QC_WAIT_WAKE_UP] = "wake-up",
	[QC_WAIT_RUN_QUEUE] = "run-queue", [QC_WAIT_SOCKET] = "socket",
	[QC_WAIT_WORKQUEUE] = "workqueue", [QC_WAIT_TIMER] = "timer",
	[QC_WAIT_POLL] = "poll",	   [QC_WAIT_LOCK] = "lock",
	[QC_WAIT_PIPE] = "pipe",	   [QC_WAIT_DISK] = "disk",
	[QC_WAIT_CHILD] = "child",	   [QC_WAIT_OTHER] = "other",
};

/* A shell that waits for its children is as long as they are, and says nothing. */
static int by_interest(const void *left, const void *right)
{
	const struct qc_wait_place *a = left, *b = right;
	int order = (a->kind == QC_WAIT_CHILD) - (b->kind == QC_WAIT_CHILD);

	if (!order && a->total_ns != b->total_ns)
		return a->total_ns > b->total_ns ? -1 : 1;
	return order ?: strcmp(a->thread, b->thread);
}

void qc_waits_sort(struct qc_waits *waits)
{
	if (waits->count)
		qsort(waits->place, waits->count, sizeof(*waits->place), by_interest);
}

/* A timeout in jiffies may end at the very next tick, however soon that is. */
bool qc_wait_fits_tick(u64 ns, u64 tick_ns, bool ended_by_tick)
{
	u64 slack = tick_ns * TICK_SLACK_PERCENT / 100;

	if (ended_by_tick)
		return ns <= 4 * tick_ns;
	return qc_distance(ns, tick_ns) <= slack || qc_distance(ns, 2 * tick_ns) <= slack;
}

bool qc_waits_cluster(const struct qc_wait_place *place)
{
	return place->tick_count >= CLUSTER_WAITS &&
	       qc_percent_of(place->tick_ns, place->total_ns) >= CLUSTER_PERCENT;
}

u64 qc_waits_time(const struct qc_waits *waits, const char *thread)
{
	unsigned int i;
	u64 sum = 0;

	for (i = 0; i < waits->count; i++)
		if (!thread || !strcmp(waits->place[i].thread, thread))
			sum += waits->place[i].total_ns;
	return sum;
}

u64 qc_waits_of_kind(const struct qc_waits *waits, enum qc_wait_kind kind)
{
	unsigned int i;
	u64 sum = 0;

	for (i = 0; i < waits->count; i++)
		if (waits->place[i].kind == kind)
			sum += waits->place[i].total_ns;
	return sum;
}

void qc_waits_free(struct qc_waits *waits)
{
	qc_stacks_free(&waits->run.stacks);
	free(waits->place);
	*waits = (struct qc_waits){};
}

static json_t *text_or_null(const char *text)
{
	return *text ? json_string(text) : json_null();
}

static json_t *place_json(const struct qc_waits *waits, const struct qc_wait_place *place)
{
	u64 whole = qc_waits_time(waits, place->thread);
	json_t *json = json_pack("{ss,ss}", "thread", place->thread, "kind",
				 qc_wait_kind_names[place->kind]);

	qc_json_put(json, "function", text_or_null(place->function));
	qc_json_put(json, "call", text_or_null(place->call));
	qc_json_put(json, "ended_by", text_or_null(place->ended_by));
	qc_json_put(json, "count", qc_json_u64(place->count));
	qc_json_put(json, "total_ns", qc_json_u64(place->total_ns));
	qc_json_put(json, "percent_of_thread",
		    qc_json_number(qc_percent_of(place->total_ns, whole)));
	qc_json_put(json, "median_ns", qc_json_u64(place->median_ns));
	qc_json_put(json, "max_ns", qc_json_u64(place->max_ns));
	qc_json_put(json, "tick_count", qc_json_u64(place->tick_count));
	qc_json_put(json, "tick_total_ns", qc_json_u64(place->tick_ns));
	qc_json_put(json, "at_tick", json_boolean(qc_waits_cluster(place)));
	return json;
}

json_t *qc_waits_json(const struct qc_waits *waits)
{
	json_t *json = qc_profiling_json(&waits->run, QC_WAITS_TYPE);
	json_t *places = json_array();
	unsigned int i;

	qc_json_put(json, "tick_ns", qc_json_u64(waits->tick_ns));
	for (i = 0; i < QC_NR_WAIT_KINDS; i++)
		qc_json_put(qc_json_child(json, "total_ns"), qc_wait_kind_names[i],
			    qc_json_u64(qc_waits_of_kind(waits, i)));
	for (i = 0; i < waits->count; i++)
		qc_json_append(places, place_json(waits, &waits->place[i]));
	qc_json_put(json, "places", places);
	qc_put_stacks(json, &waits->run.stacks);
	return json;
}

static void get_place(struct qc_wait_place *place, const json_t *json, const char **bad)
{
	QC_TEXT_SET(place->thread, qc_json_get_text(json, "thread", bad));
	place->kind = QC_JSON_GET_NAME(json, "kind", qc_wait_kind_names, bad);
	QC_TEXT_SET(place->function, qc_json_text(json, "function"));
	QC_TEXT_SET(place->call, qc_json_text(json, "call"));
	QC_TEXT_SET(place->ended_by, qc_json_text(json, "ended_by"));
	place->count = qc_json_get_u64(json, "count", bad);
	place->total_ns = qc_json_get_u64(json, "total_ns", bad);
	place->median_ns = qc_json_get_u64(json, "median_ns", bad);
	place->max_ns = qc_json_get_u64(json, "max_ns", bad);
	place->tick_count = qc_json_get_u64(json, "tick_count", bad);
	place->tick_ns = qc_json_get_u64(json, "tick_total_ns", bad);
}

void qc_get_waits(struct qc_waits *waits, const json_t *json, const char **bad)
{
	json_t *places = qc_json_get(json, "places", JSON_ARRAY, bad), *entry;
	size_t i;

	qc_get_profiling(&waits->run, json, bad);
	waits->tick_ns = qc_json_get_u64(json, "tick_ns", bad);
	json_array_foreach(places, i, entry) {
		struct qc_wait_place *place = i < MAX_PLACES ? qc_array_add(waits, place, count) :
							       NULL;

		if (!place)
			break;
		get_place(place, entry, bad);
	}
	if (!waits->count || waits->count < json_array_size(places))
		qc_json_refuse(bad, "places");
	qc_waits_sort(waits);
}
