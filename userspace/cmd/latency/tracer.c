// SPDX-License-Identifier: GPL-2.0
/*
 * A probe that only declines a packet still costs it some 5%. So sampling is by
 * time: the probes go in for a window, and come out until its cost is paid off.
 * Under light traffic a window pays for itself, and never ends.
 */
#include <math.h>
#include <stdlib.h>

#include "base/wait.h"
#include "cmd/latency/probes.h"
#include "sys/ethtool.h"
#include "sys/machine.h"

#define TICK (5 * QC_MSEC)
#define REST_TICK (100 * QC_MSEC)

/* To end a window on packets that are still queued would hide the slowest. */
#define DRAIN_LIMIT QC_SEC

/* The CPU time that a window may take beyond its income, and a packet's part. */
#define WINDOW_NS 4e6
#define PACKET_NS 4e3

/* For a tick. The ring holds eight events for each, and as many again. */
#define MAX_ROOM 4096

/* The part of the budget that a probe on a function may take while idle. */
#define IDLE_PART 0.25

enum phase {
	OPEN,
	DRAINING,
	RESTING
};

struct qc_tracer {
	struct qc_latency *latency;
	struct qc_latency_probes *probes;
	double share;
	enum phase phase;
	u64 since; /* the phase began; while it is open, the last tick */
	double credit; /* CPU time that may still be spent */
	double reserve; /* saved up to put back, and shed again, what was shed */
	double held_back; /* the rest of that, during a window */
	u64 spent;
	u64 settled; /* when those two were brought up to date */
	struct qc_matcher matcher;
};

static u64 spending(struct qc_tracer *tracer)
{
	return qc_latency_probes_cost(tracer->probes) + qc_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The credit with which a window starts. */
static double goal(const struct qc_tracer *tracer)
{
	return WINDOW_NS + tracer->reserve;
}

static void settle(struct qc_tracer *tracer)
{
	u64 now = qc_now(), spent = spending(tracer);

	tracer->credit += tracer->share * (double)(now - tracer->settled) -
			  (double)qc_sub(spent, tracer->spent);
	if (tracer->credit > goal(tracer) || tracer->share >= 1)
		tracer->credit = goal(tracer);
	tracer->spent = spent;
	tracer->settled = now;
}

/* Once the room had run out, packets passed unseen. */
static void count_traced(struct qc_tracer *tracer)
{
	u64 now = qc_now();

	tracer->latency->traced +=
		qc_sub(qc_latency_probes_is_full(tracer->probes) ? tracer->matcher.latest : now,
		       tracer->since);
	tracer->since = now;
}

static void enter(struct qc_tracer *tracer, enum phase phase)
{
	if (tracer->phase == OPEN) {
		count_traced(tracer);
		qc_latency_probes_admit(tracer->probes, -1);
	}
	tracer->phase = phase;
	tracer->since = qc_now();
}

static void admit(struct qc_tracer *tracer)
{
	s64 room = tracer->share >= 1 ? MAX_ROOM : (s64)ceil(tracer->credit / PACKET_NS);

	qc_latency_probes_admit(tracer->probes, room);
}

static int open_window(struct qc_tracer *tracer, struct qc_error *err)
{
	u64 before = spending(tracer);

	if (qc_latency_probes_attach(tracer->probes, err))
		return -1;
	tracer->spent = spending(tracer);
	tracer->held_back = tracer->reserve - (double)(tracer->spent - before);
	tracer->reserve = 0;
	tracer->settled = qc_now();
	tracer->credit = WINDOW_NS;
	tracer->latency->windows++;
	enter(tracer, OPEN);
	admit(tracer);
	return 0;
}

static void shed(struct qc_tracer *tracer)
{
	u64 before = qc_read_clock(CLOCK_THREAD_CPUTIME_ID);

	if (tracer->share < 1 && qc_latency_probes_shed(tracer->probes, tracer->share * IDLE_PART))
		tracer->reserve += 2 * (double)(qc_read_clock(CLOCK_THREAD_CPUTIME_ID) - before);
}

static void close_window(struct qc_tracer *tracer)
{
	enter(tracer, RESTING);
	qc_latency_probes_rest(tracer->probes);
	tracer->credit += tracer->held_back;
	shed(tracer);
}

static bool has_drained(const struct qc_tracer *tracer)
{
	return !tracer->matcher.waiting || qc_now() - tracer->since >= DRAIN_LIMIT;
}

static void step_window(struct qc_tracer *tracer)
{
	bool whole = qc_latency_probes_read(tracer->probes);

	settle(tracer);
	tracer->latency->overflows += !whole;
	if (!whole || (tracer->phase == DRAINING && has_drained(tracer))) {
		close_window(tracer);
	} else if (tracer->phase == OPEN && tracer->credit > 0) {
		count_traced(tracer);
		admit(tracer);
	} else if (tracer->phase == OPEN) {
		enter(tracer, DRAINING);
	}
}

int qc_tracer_step(struct qc_tracer *tracer, u64 *next, struct qc_error *err)
{
	if (tracer->phase != RESTING) {
		step_window(tracer);
	} else {
		settle(tracer);
		if (tracer->credit < goal(tracer))
			shed(tracer);
		else if (open_window(tracer, err))
			return -1;
	}
	*next = qc_now() + (tracer->phase == RESTING ? REST_TICK : TICK);
	return 0;
}

static void describe(struct qc_latency *latency, const struct qc_link *link,
		     const struct qc_latency_options *options)
{
	latency->machine = *qc_this_machine();
	qc_ethtool_port(&latency->port, link->name);
	QC_TEXT_SET(latency->process, options->process ?: "");
	latency->port_filter = options->port;
	latency->direction[QC_IN].watched = options->watched[QC_IN];
	latency->direction[QC_OUT].watched = options->watched[QC_OUT];
}

struct qc_tracer *qc_tracer_start(struct qc_latency *latency, const struct qc_link *link,
				  const struct qc_latency_options *options, struct qc_error *err)
{
	struct qc_tracer *tracer = calloc(1, sizeof(*tracer));

	if (!tracer) {
		(void)qc_no_memory(err);
		return NULL;
	}
	describe(latency, link, options);
	tracer->latency = latency;
	tracer->share = options->share;
	tracer->phase = RESTING;
	tracer->matcher.totals.latency = latency;
	tracer->matcher.totals.slowest = options->slowest;
	tracer->matcher.process = options->process;
	tracer->probes = qc_latency_probes_load(link, options, &tracer->matcher, err);
	if (tracer->probes && !open_window(tracer, err)) {
		/* Like loading, the first attaching is no cost of packets. */
		tracer->held_back = 0;
		tracer->matcher.start = tracer->since;
		return tracer;
	}
	qc_latency_probes_free(tracer->probes);
	free(tracer);
	return NULL;
}

int qc_tracer_finish(struct qc_tracer *tracer, struct qc_error *err)
{
	const struct timespec tick = { .tv_nsec = TICK };
	int ret;

	if (tracer->phase == OPEN)
		step_window(tracer);
	if (tracer->phase == OPEN)
		enter(tracer, DRAINING);
	tracer->latency->time_ns = qc_read_clock(CLOCK_REALTIME);
	tracer->latency->duration = qc_now() - tracer->matcher.start;
	while (tracer->phase == DRAINING) {
		nanosleep(&tick, NULL);
		step_window(tracer);
	}
	qc_latency_probes_free(tracer->probes);
	ret = qc_latency_finish(&tracer->matcher.totals, err);
	free(tracer);
	return ret;
}
