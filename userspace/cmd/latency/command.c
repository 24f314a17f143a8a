// SPDX-License-Identifier: GPL-2.0
/* qcycles latency: how long packets take, stage by stage. */
#include <inttypes.h>
#include <unistd.h>

#include "cli/command.h"
#include "cmd/latency/view.h"
#include "cmd/latency/tracer.h"
#include "source/beneath.h"
#include "source/traffic.h"

#define DEFAULT_SECONDS 10
#define DEFAULT_BUDGET 1
#define DEFAULT_SLOWEST 5

enum {
	OPT_SECONDS,
	OPT_TRAFFIC,
	OPT_DIRECTION,
	OPT_PROCESS,
	OPT_PORT,
	OPT_BUDGET,
	OPT_SLOWEST,
};

static int plan(struct qc_latency_options *options, const struct arguments *args,
		struct qc_error *err)
{
	const char *direction = args->option[OPT_DIRECTION] ?: "both";
	bool both = !strcmp(direction, "both");

	*options = (struct qc_latency_options){
		.watched = { both || !strcmp(direction, "in"), both || !strcmp(direction, "out") },
		.process = args->option[OPT_PROCESS],
		.port = (u16)number_or(args, OPT_PORT, 0),
		.share = number_or(args, OPT_BUDGET, DEFAULT_BUDGET) / 100,
		.slowest = (unsigned int)number_or(args, OPT_SLOWEST, DEFAULT_SLOWEST),
	};
	if (!options->watched[QC_IN] && !options->watched[QC_OUT])
		return qc_bad_input(err, "unknown direction '%s'; use in, out or both", direction);
	if (options->process && !strcmp(options->process, "0"))
		return qc_bad_input(err, "--process '%s' is no process; give a name or a pid",
				    options->process);
	if (args->option[OPT_SECONDS] && args->option[OPT_TRAFFIC])
		return qc_bad_input(
			err,
			"--seconds is for live traffic, and --traffic lasts as long as its command; give only one");
	return 0;
}

static int trace_for(struct qc_tracer *tracer, u64 duration, struct qc_error *err)
{
	u64 next, end = qc_now() + duration;

	do {
		if (qc_tracer_step(tracer, &next, err))
			return -1;
	} while (qc_sleep_until(next < end ? next : end) && next < end);
	return 0;
}

static int trace_during(struct qc_tracer *tracer, const char *command, const char *port,
			struct qc_error *err)
{
	struct qc_child child;
	u64 next;
	int ret;

	if (start_traffic(&child, command, port, NULL, err))
		return -1;
	do {
		ret = qc_tracer_step(tracer, &next, err);
	} while (!ret && !qc_child_wait(&child, next) && !qc_stop_requested());
	if (!ret && !child.pid && child.status)
		ret = qc_cannot(err,
				"the traffic command ended with status %d; make it work by itself first",
				child.status);
	qc_child_end(&child, 0);
	return ret;
}

static int check_packets(const struct qc_latency *latency, struct qc_error *err)
{
	const struct qc_latency_direction *in = &latency->direction[QC_IN],
					  *out = &latency->direction[QC_OUT];

	if (in->nr_queues || out->nr_queues)
		return 0;
	if (*latency->process || latency->port_filter)
		return qc_cannot(
			err,
			"no sampled packet on %s matched the filter; check it, or raise --budget. A reader of a mapped ring, such as tcpdump, never matches",
			latency->port.name);
	if (in->unfinished + out->unfinished)
		return qc_cannot(
			err,
			"%" PRIu64
			" packets on %s were still queued a second after the end; check that their socket is read",
			in->unfinished + out->unfinished, latency->port.name);
	return qc_cannot(
		err,
		"no packet passed between %s and the stack; send it traffic. XDP, DPDK and capmod's path=driver keep packets from the stack",
		latency->port.name);
}

static int trace(struct qc_latency *latency, const struct arguments *args, struct qc_error *err)
{
	double seconds = number_or(args, OPT_SECONDS, DEFAULT_SECONDS);
	struct qc_latency_options options;
	struct qc_tracer *tracer;
	struct qc_link link;
	const char *port;
	int ret;

	if (plan(&options, args, err))
		return -1;
	port = qc_only_port(args->operand[0], err);
	if (!port || qc_link_get(&link, port, err))
		return -1;
	qc_catch_signals();
	tracer = qc_tracer_start(latency, &link, &options, err);
	if (!tracer)
		return -1;
	if (isatty(STDERR_FILENO))
		say("tracing %s; Ctrl-C ends it early", link.name);
	if (args->option[OPT_TRAFFIC])
		ret = trace_during(tracer, args->option[OPT_TRAFFIC], link.name, err);
	else
		ret = trace_for(tracer, (u64)(seconds * QC_SEC), err);
	if (qc_tracer_finish(tracer, err) || ret)
		return -1;
	return check_packets(latency, err);
}

static int run(const struct arguments *args, struct qc_error *err)
{
	struct qc_latency latency = {};
	int ret = trace(&latency, args, err);

	if (!ret && args->json)
		ret = qc_json_write(stdout, qc_latency_json(&latency), JSON_INDENT(2), err);
	else if (!ret)
		ret = qc_view_latency(stdout, &latency, err);
	qc_latency_free(&latency);
	return ret;
}

COMMAND(latency) = {
	.name = "latency",
	.operands = "INTERFACE",
	.summary = "Time single packets, stage by stage",
	.details =
		"In: interrupt, poll, stack, socket, wakeup and receive. Out: send, stack, qdisc,\n"
		"doorbell and completion. It works on any driver, needs root, and changes nothing.",
	.options = {
		[OPT_SECONDS] = SECONDS_OPTION("seconds", "how long to trace (default 10)"),
		[OPT_TRAFFIC] = { "traffic", 0, "CMD", "trace while this shell command runs" },
		[OPT_DIRECTION] = { "direction", 0, "WAY", "in, out or both (default)" },
		[OPT_PROCESS] = { "process", 0, "NAME", "only what this name or pid sends or reads" },
		[OPT_PORT] = { "port", 0, "N", "only packets from or to this TCP or UDP port", 1, 65535, true },
		[OPT_BUDGET] = { "budget", 0, "PCT", "of one CPU, for tracing; 100 never pauses (default 1)", 0.01, 100 },
		[OPT_SLOWEST] = { "slowest", 0, "N", "list this many packets (default 5)", 0, QC_MAX_SLOWEST, true },
	},
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
};
