/* SPDX-License-Identifier: GPL-2.0 */
/* All that sweep can check and decide before it changes anything. */
#ifndef QC_CMD_SWEEP_PLAN_H
#define QC_CMD_SWEEP_PLAN_H

#include <limits.h>

#include "cmd/sweep/values.h"
#include "control/command.h"
#include "source/measure.h"
#include "source/options.h"
#include "sys/link.h"

/* The axes that a kernel port has come first. */
#define NR_PORT_AXES QC_AXIS_LCORES

/* The first three are in the order of enum qc_axis. */
enum {
	OPT_QUEUES,
	OPT_RING,
	OPT_RX_USECS,
	OPT_HANDLER,
	OPT_PATH,
	OPT_NO_PROFILE,
	OPT_FORCE,
};

/**
 * struct sweep_plan - starts zeroed
 * @method: how each step is measured
 * @watch: with what
 * @axis: the setting that varies
 * @values: of each setting. Another than @axis has one to hold, or none
 * @handler: to load capmod with, or "" to measure what already runs
 * @path: where to run it
 * @force: for capmod, and for what would be lost
 * @no_profile: why perf does not look for locks, or NULL
 * @link: the port
 * @queues: how many it has now, or 0 if that is not known
 * @capmod: how it is loaded
 */
struct sweep_plan {
	struct method method;
	struct qc_source_options watch;
	enum qc_axis axis;
	struct qc_values values[NR_PORT_AXES];
	char handler[QC_NAME_SIZE];
	const char *path;
	bool force;
	const char *no_profile;
	struct qc_link link;
	unsigned int queues;
	struct handler_setup capmod;
};

int sweep_plan_options(struct sweep_plan *plan, const struct arguments *args, struct qc_error *err);
int sweep_plan_port(struct sweep_plan *plan, const char *interface, struct qc_error *err);

#endif /* QC_CMD_SWEEP_PLAN_H */
