/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The options that the commands which measure a port have in common. A command
 * names a group in its table, and the code named above the group reads it.
 */
#ifndef QC_SOURCE_OPTIONS_H
#define QC_SOURCE_OPTIONS_H

#include "cli/command.h"
#include "source/measure.h"
#include "source/source.h"

/* doctor and collect read a port once a second, but at most so often. */
#define MAX_OBSERVED_STEPS 5

enum {
	OPT_RUN_SECONDS = FIRST_SHARED_OPTION,
	OPT_RUN_TRAFFIC,
	OPT_RUN_REPEAT,
	OPT_FOLLOW_COUNT,
	OPT_FOLLOW_INTERVAL,
	OPT_OBSERVE_SECONDS,
	OPT_OBSERVE_NO_PROFILE,
	OPT_WATCH_SOURCE,
	OPT_WATCH_FUNCTION,
	OPT_WATCH_EVENTS,
};

/* clang-format off */

/* For run_options(). */
#define RUN_OPTIONS \
	[OPT_RUN_SECONDS] = SECONDS_OPTION("seconds", "time of a run on live traffic (default 2)"), \
	[OPT_RUN_TRAFFIC] = { "traffic", 0, "CMD", "make a run last as long as this shell command" }
#define REPEAT_OPTION \
	[OPT_RUN_REPEAT] = { "repeat", 0, "N", "runs for each row (default 3)", \
		1, MAX_REPEATS, true }

/* For source/follow.h. */
#define FOLLOW_OPTIONS \
	[OPT_FOLLOW_COUNT] = { "count", 'n', "N", "stop after N intervals", 1, 1e9, true }, \
	[OPT_FOLLOW_INTERVAL] = SECONDS_OPTION("interval", "time between readings (default 1)")

/* For source/observe.h. */
#define OBSERVE_OPTIONS \
	[OPT_OBSERVE_SECONDS] = { "seconds", 0, "S", "how long to watch (default 3)", 0.1, 3600 }, \
	[OPT_OBSERVE_NO_PROFILE] = { "no-profile", 0, NULL, "do not run perf on a busy machine" }

/* For watch_options(). */
#define WATCH_OPTIONS \
	[OPT_WATCH_SOURCE] = { "source", 0, "NAME", \
		"insist on hooks, bpf or counters (default: the best present)" }, \
	[OPT_WATCH_FUNCTION] = { "function", 0, "SYMBOL", \
		"time this kernel function as the handler" }, \
	[OPT_WATCH_EVENTS] = { "events", 0, "LIST", \
		"count these too: cache, tlb, ipc or any libpfm4 name" }

/* clang-format on */

int run_options(struct method *method, const struct arguments *args, struct qc_error *err);
struct qc_source_options watch_options(const struct arguments *args);

#endif /* QC_SOURCE_OPTIONS_H */
