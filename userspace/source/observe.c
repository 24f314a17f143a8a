// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diagnosis/diagnose.h"
#include "record/collection.h"
#include "source/observe.h"
#include "sys/perf.h"

#define DEFAULT_SECONDS 3
#define MAX_STEPS 5

/* A few hundred samples tell a lock, and slow the CPUs very little. */
#define PROFILE_HZ 251
#define PROFILE_TIME QC_SEC

int visit_add(struct visit *visit, const char *name, struct qc_error *err)
{
	struct qc_source_options options = watch_options(visit->args);
	struct visited *port = visit->port;

	for (; port < visit->port + visit->count; port++)
		if (!strcmp(port->name, name))
			return 0;
	if (visit->count == MAX_VISITED)
		return qc_bad_input(err,
				    "there are more than the limit of %d ports; name those that matter",
				    MAX_VISITED);
	options.platform = true;
	port->name = name;
	port->source = qc_source_open(name, &options, err);
	visit->count += !!port->source;
	return port->source ? 0 : -1;
}

static int read_port(const struct visit *visit, struct visited *port, struct qc_error *err)
{
	struct qc_snapshot snapshot;
	int ret = 0;

	if (qc_source_read(port->source, &snapshot, err))
		return -1;
	if (visit->keep) {
		port->saved = port->saved ?: qc_collection_begin(&snapshot);
		qc_collection_add(port->saved, &snapshot);
	}
	if (port->last.clock_ns)
		ret = qc_interval_add(&port->interval, &port->last, &snapshot, err);
	qc_snapshot_move(&port->last, &snapshot);
	return ret;
}

static int read_ports(struct visit *visit, struct qc_error *err)
{
	unsigned int i;

	for (i = 0; i < visit->count; i++)
		if (read_port(visit, &visit->port[i], err))
			return -1;
	return 0;
}

static const char *why_no_profile(const struct visit *visit)
{
	unsigned int i;

	if (visit->args->option[OPT_NO_PROFILE])
		return "--no-profile was given";
	if (qc_stop_requested())
		return "the run was interrupted";
	for (i = 0; i < visit->count; i++)
		if (qc_worth_profiling(&visit->port[i].interval))
			return NULL;
	return "no CPU was busy enough";
}

/* After the watching, so that sampling is not in its figures. */
static void take_profile(struct visit *visit)
{
	struct qc_perf_options options = { .receiving = true, .hz = PROFILE_HZ };
	const char *why_not = why_no_profile(visit);
	struct qc_perf perf;

	if (why_not) {
		visit->profile.samples = qc_no_value(why_not);
		return;
	}
	qc_perf_start(&perf, &options);
	if (!perf.failure)
		qc_sleep_until(qc_now() + PROFILE_TIME);
	qc_perf_finish(&perf, &visit->profile);
}

/* In steps, so that a reset or a reload costs only one of them. */
int visit_run(struct visit *visit, struct qc_error *err)
{
	double seconds = number_or(visit->args, OPT_SECONDS, DEFAULT_SECONDS);
	unsigned int steps = (unsigned int)fmin(ceil(seconds), MAX_STEPS), i;
	bool more = true;
	u64 start;

	qc_catch_signals();
	if (read_ports(visit, err))
		return -1;
	start = qc_now();
	for (i = 1; more && i <= steps; i++) {
		more = qc_sleep_until(start + (u64)(seconds * QC_SEC * i / steps));
		if (read_ports(visit, err))
			return -1;
	}
	for (i = 0; i < visit->count; i++) {
		qc_source_close(visit->port[i].source);
		visit->port[i].source = NULL;
	}
	take_profile(visit);
	return 0;
}

void visit_free(struct visit *visit)
{
	struct visited *port = visit->port;

	for (; port < visit->port + visit->count; port++) {
		qc_source_close(port->source);
		qc_snapshot_free(&port->last);
		qc_interval_free(&port->interval);
		json_decref(port->saved);
	}
	qc_profile_free(&visit->profile);
}
