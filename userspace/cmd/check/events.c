// SPDX-License-Identifier: GPL-2.0
/* Each event by itself, against a loop of known cost, read as dpdk-cap reads it. */
#include <errno.h>
#include <inttypes.h>

#include "cmd/check/check.h"
#include "cmd/check/loops.h"
#include "sys/events/thread.h"

/* Another user of perf may take the counter for a while. */
#define TRIES 3

/*
 * What a step costs. The bounds of misses are wide, as a page walk misses the
 * caches too, and a CPU may count a miss on a path that it then abandons.
 */
static const struct known_cost {
	const char *name;
	const struct qc_loop *loop;
	double least;
	double most;
} known_costs[] = {
	{ QC_EVENT_INSTRUCTIONS, &qc_loop_instructions, 0.99, 1.1 },
	{ QC_EVENT_CPU_CYCLES, &qc_loop_multiplies, 2.5, 8 },
	{ QC_EVENT_L1, &qc_loop_cold_loads, 0.5, 5 },
	{ QC_EVENT_L2, &qc_loop_cold_loads, 0.5, 5 },
	{ QC_EVENT_LLC, &qc_loop_cold_loads, 0.5, 5 },
	{ QC_EVENT_DTLB, &qc_loop_cold_loads, 0.5, 5 },
	{ QC_EVENT_ITLB, &qc_loop_far_calls, 0.5, 5 },
	{ "page-faults", &qc_loop_new_pages, 1, 1.1 },
	{ "minor-faults", &qc_loop_new_pages, 1, 1.1 },
	/* These also count the time that a hypervisor steals. */
	{ "cpu-clock", &qc_loop_time, 0.95, 10 },
	{ "task-clock", &qc_loop_time, 0.95, 10 },
};

/* For an event of no known cost, which need only move. */
static const struct qc_loop *const every_loop[] = {
	&qc_loop_multiplies, &qc_loop_new_pages, &qc_loop_sleeps,
	&qc_loop_cold_loads, &qc_loop_far_calls,
};

struct trial {
	struct qc_checks *checks;
	const char *name;
	struct qc_thread_events thread;
	struct qc_arena arena;
	u64 steps;
	u64 count;
};

/* If it cannot count, it says why and returns false. */
static bool count_loop(struct trial *t, const struct qc_loop *loop)
{
	struct qc_meter *meter = &t->thread.meter;
	int i;

	for (i = 0; i < TRIES; i++) {
		if (loop->prepare && !loop->prepare(&t->arena)) {
			qc_check_add(t->checks, t->name, QC_CHECK_UNAVAILABLE,
				     "cannot set up the %s (%s); allow 64 MiB of memory that may be executed",
				     loop->step, strerror(errno));
			return false;
		}
		qc_thread_events_read(&t->thread, meter->begin);
		t->steps = loop->run(&t->arena);
		qc_thread_events_read(&t->thread, meter->end);
		t->count = meter->end[0].count - meter->begin[0].count;
		if (qc_meter_ran(meter, 0))
			return true;
	}
	qc_check_add(
		t->checks, t->name, QC_CHECK_FAILED,
		"not counted: it could not keep a counter; stop other users of perf, and set kernel.nmi_watchdog to 0");
	return false;
}

static void check_cost(struct trial *t, const struct known_cost *cost)
{
	const char *found;
	double each;

	if (!count_loop(t, cost->loop))
		return;
	each = (double)t->count / (double)t->steps;
	found = qc_intern("%" PRIu64 " for %" PRIu64 " %s", t->count, t->steps, cost->loop->step);
	if (each >= cost->least && each <= cost->most)
		qc_check_add(t->checks, t->name, QC_CHECK_OK, "%s", found);
	else if (!t->count)
		qc_check_add(t->checks, t->name, QC_CHECK_FAILED,
			     "stuck at zero: %s; leave it out, or have the hypervisor pass this counter on",
			     found);
	else
		qc_check_add(t->checks, t->name, QC_CHECK_FAILED,
			     "%s, where each should give %g to %g; do not trust it on this CPU, and try another of libpfm4's names",
			     found, cost->least, cost->most);
}

static void check_moves(struct trial *t)
{
	unsigned int i;

	for (i = 0; i < QC_ARRAY_SIZE(every_loop); i++) {
		if (!count_loop(t, every_loop[i]))
			return;
		if (!t->count)
			continue;
		qc_check_add(t->checks, t->name, QC_CHECK_OK,
			     "it moves, though its true count is not known: %" PRIu64
			     " for %" PRIu64 " %s",
			     t->count, t->steps, every_loop[i]->step);
		return;
	}
	qc_check_add(
		t->checks, t->name, QC_CHECK_FAILED,
		"stuck at zero through arithmetic, page faults, sleeps and misses; unless none of those should cause it, leave it out");
}

static void check_event(struct qc_checks *checks, const struct qc_event_list *one)
{
	struct trial trial = { .checks = checks, .name = one->events.event[0].name };
	const struct known_cost *cost = NULL;
	unsigned int i;

	for (i = 0; trial.name && i < QC_ARRAY_SIZE(known_costs); i++)
		if (!strcasecmp(known_costs[i].name, trial.name))
			cost = &known_costs[i];
	qc_thread_events_open(&trial.thread, one);
	if (cost)
		check_cost(&trial, cost);
	else
		check_moves(&trial);
	qc_thread_events_close(&trial.thread);
	qc_arena_free(&trial.arena);
}

void qc_check_events(struct qc_checks *checks, struct qc_event_list *list,
		     enum qc_check_result if_absent)
{
	struct qc_error err;
	bool refused = qc_event_list_probe(list, QC_COUNT_THREAD, &err);
	unsigned int i;

	for (i = 0; i < list->events.count; i++) {
		const struct qc_event *event = &list->events.event[i];
		struct qc_event_list one = {
			.events = { .event = { *event }, .count = 1 },
			.attr = { list->attr[i] },
			.user_only = list->user_only,
		};

		if (refused)
			qc_check_add(checks, event->name, if_absent, "%s", err.text);
		else if (event->state != QC_EVENT_COUNTED)
			qc_check_add(checks, event->name, if_absent, "%s: %s",
				     qc_event_state_names[event->state], event->why);
		else
			check_event(checks, &one);
	}
}
