// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/field.h"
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

/* A timeout in jiffies may end at the very next tick, however soon that is. */
bool qc_wait_fits_tick(u64 ns, u64 tick_ns, bool ended_by_tick)
{
	u64 slack = tick_ns * TICK_SLACK_PERCENT / 100;

	if (ended_by_tick)
		return ns <= 4 * tick_ns;
	return qc_distance(ns, tick_ns) <= slack || qc_distance(ns, 2 * tick_ns) <= slack;
}

static int by_thread(const void *left, const void *right)
{
	const struct qc_wait_place *a = left, *b = right;

	return strcmp(a->thread, b->thread);
}

/* Finishes the places from @first on that have its thread, and returns the next. */
static struct qc_wait_place *finish_thread(struct qc_wait_place *first,
					   const struct qc_wait_place *end)
{
	struct qc_wait_place *place, *next;
	u64 thread_ns = 0;

	for (next = first; next < end && !by_thread(next, first); next++)
		thread_ns += next->total_ns;
	for (place = first; place < next; place++) {
		place->percent = qc_figure(qc_percent_of(place->total_ns, thread_ns));
		place->at_tick = place->tick_count >= CLUSTER_WAITS &&
				 qc_percent_of(place->tick_ns, place->total_ns) >= CLUSTER_PERCENT;
	}
	return next;
}

void qc_waits_finish(struct qc_waits *waits)
{
	struct qc_wait_place *place = waits->place;

	if (!waits->count)
		return;
	qsort(waits->place, waits->count, sizeof(*place), by_thread);
	while (place < waits->place + waits->count)
		place = finish_thread(place, waits->place + waits->count);
	qsort(waits->place, waits->count, sizeof(*place), by_interest);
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

static const struct qc_field place_fields[] = {
	{ "thread", &qc_text_type, QC_MEMBER(struct qc_wait_place, thread) },
	{ "kind", &qc_enum_type, QC_MEMBER(struct qc_wait_place, kind),
	  QC_NAMES(qc_wait_kind_names) },
	{ "function", &qc_text_type, QC_MEMBER(struct qc_wait_place, function), QC_NULL_EMPTY },
	{ "call", &qc_text_type, QC_MEMBER(struct qc_wait_place, call), QC_NULL_EMPTY },
	{ "ended_by", &qc_text_type, QC_MEMBER(struct qc_wait_place, ended_by), QC_NULL_EMPTY },
	{ "count", &qc_uint_type, QC_MEMBER(struct qc_wait_place, count) },
	{ "total_ns", &qc_uint_type, QC_MEMBER(struct qc_wait_place, total_ns) },
	{ "percent_of_thread", &qc_figure_type, QC_MEMBER(struct qc_wait_place, percent),
	  QC_WRITE_ONLY },
	{ "median_ns", &qc_uint_type, QC_MEMBER(struct qc_wait_place, median_ns) },
	{ "max_ns", &qc_uint_type, QC_MEMBER(struct qc_wait_place, max_ns) },
	{ "tick_count", &qc_uint_type, QC_MEMBER(struct qc_wait_place, tick_count) },
	{ "tick_total_ns", &qc_uint_type, QC_MEMBER(struct qc_wait_place, tick_ns) },
	{ "at_tick", &qc_bool_type, QC_MEMBER(struct qc_wait_place, at_tick), QC_WRITE_ONLY },
	{},
};

static const struct qc_field waits_fields[] = {
	{ "places", &qc_list_type, QC_ITEMS(struct qc_waits, place), .fields = place_fields,
	  .limit = MAX_PLACES },
	{},
};

json_t *qc_waits_json(const struct qc_waits *waits)
{
	json_t *json = qc_profile_run_json(&waits->run, QC_WAITS_TYPE);
	unsigned int i;

	qc_json_put(json, "tick_ns", qc_json_u64(waits->tick_ns));
	for (i = 0; i < QC_NR_WAIT_KINDS; i++)
		qc_json_put(qc_json_child(json, "total_ns"), qc_wait_kind_names[i],
			    qc_json_u64(qc_waits_of_kind(waits, i)));
	qc_fields_put(json, waits_fields, waits);
	qc_put_stacks(json, &waits->run.stacks);
	return json;
}

void qc_get_waits(struct qc_waits *waits, const json_t *json, const char **bad)
{
	qc_fields_get(waits, waits_fields, json, bad);
	qc_get_profile_run(&waits->run, json, bad);
	waits->tick_ns = qc_json_get_u64(json, "tick_ns", bad);
	if (!waits->count)
		qc_json_refuse(bad, "places");
	qc_waits_finish(waits);
}
