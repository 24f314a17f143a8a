// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/file.h"
#include "base/wait.h"
#include "cmd/sweep/plan.h"
#include "cmd/sweep/runs.h"
#include "cmd/sweep/view.h"
#include "control/command.h"
#include "control/netdev.h"
#include "control/tuning.h"
#include "nic/nic.h"

/* After a reset, a switch may take this long to forward again. */
#define RESUME_LIMIT (35 * QC_SEC)
#define FIRST_PACKET_LIMIT (3 * QC_SEC)

struct sweeping {
	struct sweep_plan plan;
	struct changes changes;
	struct qc_sweep sweep;
};

struct arrival {
	const char *interface;
	u64 packets;
};

static u64 received(const char *interface)
{
	struct qc_error ignored;
	struct qc_link link;

	return qc_link_get(&link, interface, &ignored) ? 0 : link.stats.rx_packets;
}

static bool has_arrived(void *data)
{
	const struct arrival *arrival = data;

	return qc_stop_requested() || received(arrival->interface) != arrival->packets;
}

/* If none comes, measuring says so. */
static void await_packet(const char *interface, u64 limit)
{
	struct arrival arrival = { interface, received(interface) };

	qc_poll_until(has_arrived, &arrival, limit);
}

/* A change of the queues or the rings makes some drivers forget the others. */
static int set_held_values(const struct sweep_plan *plan, struct qc_error *err)
{
	unsigned int axis;

	for (axis = 0; axis < NR_PORT_AXES; axis++)
		if (axis != plan->axis && plan->values[axis].count &&
		    qc_tuning_set(plan->link.name, axis, plan->values[axis].value[0], err))
			return -1;
	return 0;
}

/* What the user chose stays in force wherever it can, as it may be the cause. */
static int resume(struct sweeping *s, struct qc_error *err)
{
	const struct sweep_plan *plan = &s->plan;
	const char *name = plan->link.name;
	struct qc_error ignored;
	struct qc_range queues;

	if (set_held_values(plan, err) || qc_netdev_bring_up(&plan->link, err))
		return -1;
	qc_tuning_keep_choices(s->changes.change.port,
			       qc_tuning_get(&queues, name, QC_AXIS_QUEUES, &ignored) ||
				       queues.now == plan->queues,
			       !plan->values[QC_AXIS_RX_USECS].count);
	json_decref(qc_tuning_hold_irqs(s->changes.change.port));
	if (qc_change_leave_port(&s->changes.change, err))
		return -1;
	if (!plan->method.traffic)
		await_packet(name, qc_sweep_base(&s->sweep) ? RESUME_LIMIT : FIRST_PACKET_LIMIT);
	return 0;
}

static int measure_step(const struct sweeping *s, struct qc_step *step, struct qc_source *source,
			struct qc_error *err)
{
	const struct sweep_plan *plan = &s->plan;
	const struct held_runs how = { s->changes.change.port, &plan->method };
	struct target target = {
		.label = QC_PATH("%s %u", qc_axis_names[plan->axis], step->value),
		.port = plan->link.name,
		.read = read_source,
		.source = source,
	};
	struct qc_snapshot now;
	int ret;

	if (qc_source_read(source, &now, err))
		return -1;
	target.path = now.path;
	target.lag = qc_nic_find(now.port.driver)->lag_ms * QC_MSEC;
	ret = measure_runs(&how, step, &target, err);
	if (!ret && step->row.absent && !step->row.runs) {
		qc_snapshot_free(&now);
		return 0;
	}
	step->profile.samples = qc_no_value(plan->axis == QC_AXIS_QUEUES ?
						    "--no-profile was given" :
						    "only a sweep of queues is profiled");
	if (!ret && plan->profile) {
		target.label = QC_PATH("%s under perf", target.label);
		ret = profile_step(&how, step, &target, err);
		if (ret)
			qc_profile_free(&step->profile);
	}
	qc_step_derive(step, &now.platform);
	qc_snapshot_free(&now);
	return ret;
}

/* A source knows the queues that it was opened on, so each step has its own. */
static int watch_step(const struct sweeping *s, struct qc_step *step, struct qc_error *err)
{
	struct qc_source *source = qc_source_open(s->plan.link.name, &s->plan.watch, err);
	int ret = source ? measure_step(s, step, source, err) : -1;

	qc_source_close(source);
	return ret;
}

static void note_rounding(const struct sweep_plan *plan, struct qc_step *step)
{
	struct qc_error ignored;
	struct qc_range range;
	unsigned int axis;

	for (axis = 0; axis < NR_PORT_AXES; axis++) {
		bool swept = axis == plan->axis;

		if (plan->values[axis].count &&
		    !qc_tuning_get(&range, plan->link.name, axis, &ignored) &&
		    range.now != (swept ? step->value : plan->values[axis].value[0]))
			qc_row_note(&step->row,
				    qc_intern("the driver made %s %u",
					      swept ? "it" : qc_axis_names[axis], range.now));
	}
}

/* A value that the driver refuses costs only its own step. */
static int add_step(struct sweeping *s, unsigned int value, struct qc_error *err)
{
	struct qc_step *step = &s->sweep.step[s->sweep.count];
	const char *name = s->plan.link.name;
	int ret;

	step->value = value;
	if (qc_netdev_check_name(&s->plan.link, err) ||
	    qc_change_touch_port(&s->changes.change, err))
		return -1;
	if (qc_tuning_set(name, s->plan.axis, value, err)) {
		qc_step_absent(step, qc_intern("%s", err->text));
		s->sweep.count++;
		return 0;
	}
	ret = resume(s, err) ?: watch_step(s, step, err);
	if (!step->row.runs && ret)
		return -1;
	note_rounding(&s->plan, step);
	s->sweep.count++;
	return ret;
}

/* The source is tried before the first reset of the link. */
static int prepare(const struct sweep_plan *plan, struct qc_error *err)
{
	struct qc_source *source;

	if (plan->handler[0] && changes_load_handler(&plan->capmod, plan->path, err))
		return -1;
	source = qc_source_open(plan->link.name, &plan->watch, err);
	if (!source)
		return -1;
	say("the source is %s", qc_source_describe(source));
	qc_source_close(source);
	return set_held_values(plan, err);
}

static int take_steps(struct sweeping *s, struct qc_error *err)
{
	const struct qc_values *values = &s->plan.values[s->plan.axis];
	unsigned int i;

	if (qc_change_touch_port(&s->changes.change, err) || prepare(&s->plan, err))
		return -1;
	for (i = 0; i < values->count; i++) {
		if (qc_stop_requested())
			return qc_interrupted(err);
		if (add_step(s, values->value[i], err))
			return -1;
	}
	return qc_sweep_machine(&s->sweep) ? 0 : qc_cannot(err, "%s", s->sweep.step[0].row.absent);
}

static int save(struct sweeping *s, struct qc_error *err)
{
	const struct sweep_plan *plan = &s->plan;
	const struct qc_change_plan changes = {
		.link = &plan->link,
		.reach = QC_REACH_RESET,
		.queues = plan->values[QC_AXIS_QUEUES].count,
		.capmod = plan->handler[0] ? plan->capmod.file : NULL,
		.force = plan->force,
	};

	return qc_change_save(&s->changes.change, &changes, err);
}

/* The steps that were taken are shown even if a later one failed. */
static int sweep(struct sweeping *s, const struct arguments *args, struct qc_error *err)
{
	struct sweep_plan *plan = &s->plan;
	struct qc_error unshown;
	int ret;

	if (sweep_plan_port(plan, args->operand[0], err) || save(s, err))
		return -1;
	s->sweep.axis = plan->axis;
	s->sweep.cpus = sysconf(_SC_NPROCESSORS_ONLN);
	ret = take_steps(s, err);
	changes_undo(&s->changes);
	if (!ret)
		return qc_view_sweep(stdout, &s->sweep, args->json, err);
	if (qc_sweep_machine(&s->sweep))
		qc_view_sweep(stdout, &s->sweep, args->json, &unshown);
	return -1;
}

static int run_sweep(const struct arguments *args, struct qc_error *err)
{
	static struct sweeping s;
	int ret;

	if (sweep_plan_options(&s.plan, args, err) ||
	    changes_begin(&s.changes, args->operand[0], "sweep changes the NIC's settings", err))
		return -1;
	ret = sweep(&s, args, err);
	qc_sweep_free(&s.sweep);
	return changes_end(&s.changes, ret, err);
}

COMMAND(sweep) = {
	.name = "sweep",
	.operands = "INTERFACE",
	.summary = "Show how a packet's cost changes with the queues, and why",
	.details =
		"Measures whatever the machine runs, unless --handler is given. It needs root.\n"
		"Each step may reset the link. Every setting is put back at the end.",
	.options = {
		WATCH_OPTIONS,
		[OPT_QUEUES] = { "queues", 0, "LIST",
				 "receive queues (default 1,2,4... up to the CPUs)" },
		[OPT_RING] = { "ring", 0, "LIST",
			       "ring sizes to sweep instead, or one to hold" },
		[OPT_RX_USECS] = { "rx-usecs", 0, "LIST",
				   "the same for coalescing" },
		[OPT_HANDLER] = { "handler", 0, "H",
				  "count, parse, flows, flows-shared, spin:N or user" },
		[OPT_PATH] = { "path", 0, "PATH",
			       "where it runs: capmod (default) or driver" },
		RUN_OPTIONS,
		REPEAT_OPTION,
		[OPT_NO_PROFILE] = { "no-profile", 0, NULL,
				     "leave out the run under perf that names a lock" },
		[OPT_FORCE] = { "force", 0, NULL,
				"take a port that seems to be in use, or that will lose something" },
	},
	.min_operands = 1,
	.max_operands = 1,
	.run = run_sweep,
};
