// SPDX-License-Identifier: GPL-2.0
/* qcycles overhead: what a module or a setting adds to each packet. */
#include <stdlib.h>

#include "base/file.h"
#include "base/wait.h"
#include "cmd/overhead/view.h"
#include "control/command.h"
#include "control/module.h"
#include "control/netdev.h"
#include "control/toggle.h"
#include "nic/nic.h"
#include "record/figures/fair.h"
#include "source/options.h"
#include "source/source.h"
#include "sys/memory.h"

#define DEFAULT_PAIRS 6

enum {
	OPT_MODULE,
	OPT_ON,
	OPT_OFF,
	OPT_REPEAT,
	OPT_SOURCE,
};

struct trial {
	struct changes changes;
	struct qc_toggle toggle;
	struct method method; /* of one run */
	struct qc_link link;
	struct qc_source *source;
	struct qc_row run[QC_NR_SIDES][QC_MAX_PAIRS];
	double growth[QC_MAX_PAIRS + 1]; /* of memory, at each switching on */
	unsigned int growths;
	struct qc_overhead result;
};

static int plan_module(struct trial *trial, struct qc_error *err)
{
	struct qc_toggle *toggle = &trial->toggle;
	const char *const *parameter, *joined = "";

	if (qc_module_inspect(toggle->name, toggle->file, err))
		return -1;
	for (parameter = toggle->parameters; *parameter; parameter++)
		joined = qc_intern("%s %s", joined, *parameter);
	QC_TEXT_SET(trial->result.module, toggle->name);
	QC_TEXT_SET(trial->result.parameters, joined + !!*joined);
	return 0;
}

static int plan(struct trial *trial, const struct arguments *args, struct qc_error *err)
{
	struct qc_toggle *toggle = &trial->toggle;

	*toggle = (struct qc_toggle){ .file = args->option[OPT_MODULE],
				      .parameters = args->operand + 1,
				      .on = args->option[OPT_ON],
				      .off = args->option[OPT_OFF] };
	if (toggle->file ? toggle->on || toggle->off : !toggle->on || !toggle->off)
		return qc_bad_input(
			err,
			"it needs one thing to switch; give --module FILE, or both --on CMD and --off CMD");
	if (!toggle->file && *toggle->parameters)
		return qc_bad_input(
			err,
			"unexpected '%s'; parameters go with --module, and a command needs quotes",
			*toggle->parameters);
	if (run_options(&trial->method, args, err))
		return -1;
	trial->method.repeats = 1;
	trial->result.pairs = (unsigned int)number_or(args, OPT_REPEAT, DEFAULT_PAIRS);
	trial->result.module_bytes = qc_no_figure("no module was named");
	return toggle->file ? plan_module(trial, err) : 0;
}

/* A setting may have reset the NIC, and a command may have reloaded its driver. */
static int bring_up(struct trial *trial, struct qc_error *err)
{
	char name[IFNAMSIZ];

	if (!trial->toggle.file && !if_indextoname(trial->link.index, name))
		trial->link.index = if_nametoindex(trial->link.name) ?: trial->link.index;
	return qc_netdev_bring_up(&trial->link, err);
}

static int switch_to(struct trial *trial, enum qc_side side, struct qc_error *err)
{
	struct qc_toggle *toggle = &trial->toggle;
	bool rises = side == QC_ON && !toggle->is_on;
	struct qc_figure before = qc_kernel_memory();

	if (qc_toggle_set(toggle, side == QC_ON, err))
		return -1;
	if (rises && before.measured)
		trial->growth[trial->growths++] = qc_kernel_memory().x - before.x;
	if (rises && toggle->file)
		trial->result.module_bytes = qc_module_memory(toggle->name);
	return bring_up(trial, err);
}

static int take_side(struct trial *trial, enum qc_side side, struct qc_error *err)
{
	struct qc_change *change = &trial->changes.change;

	if (qc_stop_requested())
		return qc_interrupted(err);
	if (trial->toggle.is_on == (side == QC_ON))
		return switch_to(trial, side, err);
	if (qc_change_touch_port(change, err) || switch_to(trial, side, err))
		return -1;
	return qc_change_leave_port(change, err);
}

static int check_run(const struct qc_row *row, enum qc_side side, struct qc_error *err)
{
	struct qc_figure cycles = row->figure[QC_FIG_CYCLES];

	if (row->absent || !cycles.measured)
		return qc_cannot(err, "a run with it %s has no cost; %s", qc_side_names[side],
				 qc_why(row->absent ?: cycles.why));
	if (row->scope != QC_SCOPE_PATH)
		return qc_cannot(
			err,
			"only capmod's handler was timed, not the whole poll; use --source bpf");
	return 0;
}

static int run_once(struct trial *trial, enum qc_side side, struct qc_row *row, const char *label,
		    struct qc_error *err)
{
	struct target target = { .label = label,
				 .port = trial->link.name,
				 .read = read_source,
				 .source = trial->source };
	struct qc_snapshot now;

	if (take_side(trial, side, err) || qc_source_read(trial->source, &now, err))
		return -1;
	target.path = now.path;
	target.lag = qc_nic_find(now.port.driver)->lag_ms * QC_MSEC;
	qc_snapshot_free(&now);
	return measure(row, &trial->method, &target, err) ?: check_run(row, side, err);
}

/*
 * A first run fills the kernel's caches, and is not counted. It is with the
 * thing on, so that --off has run before any run that is to be without it.
 * Pairs then go on, off; off, on; so that a steady drift cancels.
 */
static int run_pairs(struct trial *trial, struct qc_error *err)
{
	struct qc_row warm_up = {};
	int ret = run_once(trial, QC_ON, &warm_up, "a warm-up", err);
	unsigned int i;

	qc_row_free(&warm_up);
	for (i = 0; !ret && i < 2 * trial->result.pairs; i++) {
		enum qc_side side = (i + 1) & 2 ? QC_OFF : QC_ON;
		struct qc_row *row = &trial->run[side][i / 2];

		ret = run_once(trial, side, row,
			       QC_PATH("pair %u of %u, %s", i / 2 + 1, trial->result.pairs,
				       qc_side_names[side]),
			       err);
		trial->result.cycles[side][i / 2] = row->figure[QC_FIG_CYCLES].x;
	}
	return ret;
}

static int by_size(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

static int show(struct trial *trial, bool json, struct qc_error *err)
{
	struct qc_overhead *result = &trial->result;
	unsigned int side;

	for (side = 0; side < QC_NR_SIDES; side++)
		qc_row_of_runs(&result->row[side], trial->run[side], result->pairs);
	qsort(trial->growth, trial->growths, sizeof(double), by_size);
	if (trial->growths)
		result->kernel_bytes = qc_figure(trial->growth[trial->growths / 2]);
	else
		result->kernel_bytes = qc_kernel_memory();
	/* Others free memory meanwhile. */
	if (result->kernel_bytes.x < 0)
		result->kernel_bytes = qc_no_figure("the kernel's use fell");
	if (json)
		return qc_json_write(stdout, qc_overhead_json(result), JSON_INDENT(2), err);
	return qc_view_overhead(stdout, result, err);
}

static int prepare(struct trial *trial, const struct arguments *args, struct qc_error *err)
{
	struct qc_source_options options = { .source = args->option[OPT_SOURCE] };
	const struct qc_change_plan plan = {
		.link = &trial->link,
		.reach = trial->toggle.file ? QC_REACH_RESET : QC_REACH_ANY,
		.level = true,
	};
	const char *module = trial->toggle.name;

	if (qc_link_get(&trial->link, args->operand[0], err))
		return -1;
	if (*module && qc_module_is_loaded(module))
		return qc_cannot(err,
				 "%s is loaded, and could not be put back as it is; run: rmmod %s",
				 module, module);
	trial->source = qc_source_open(trial->link.name, &options, err);
	if (!trial->source)
		return -1;
	return qc_change_save(&trial->changes.change, &plan, err);
}

static int try_out(struct trial *trial, const struct arguments *args, struct qc_error *err)
{
	struct changes *changes = &trial->changes;
	int ret;

	if (plan(trial, args, err) ||
	    changes_begin(changes, args->operand[0], "overhead changes the machine", err))
		return -1;
	ret = prepare(trial, args, err);
	if (!ret) {
		ret = run_pairs(trial, err);
		changes_undo(changes);
	}
	qc_source_close(trial->source);
	return changes_end(changes, ret ?: show(trial, args->json, err), err);
}

static int run(const struct arguments *args, struct qc_error *err)
{
	struct trial *trial = calloc(1, sizeof(*trial));
	unsigned int i;
	int ret;

	if (!trial)
		return qc_no_memory(err);
	ret = try_out(trial, args, err);
	for (i = 0; i < QC_MAX_PAIRS; i++) {
		qc_row_free(&trial->run[QC_OFF][i]);
		qc_row_free(&trial->run[QC_ON][i]);
	}
	qc_overhead_free(&trial->result);
	free(trial);
	return ret;
}

COMMAND(overhead) = {
	.name = "overhead",
	.operands = "INTERFACE [PARAMETER...]",
	.other_forms = { "[OPTION...] INTERFACE --module FILE [PARAMETER...]",
			 "[OPTION...] INTERFACE --on CMD --off CMD" },
	.summary = "Measure what a module or a setting adds to each packet",
	.details =
		"It switches the thing on and off in turn, and gives the difference in cycles per\n"
		"received packet with a confidence interval. It needs root, and ends with it off.",
	.options = {
		[OPT_MODULE] = { "module", 0, "FILE", "load this .ko, with the parameters" },
		[OPT_ON] = { "on", 0, "CMD", "or run this shell command to switch on" },
		[OPT_OFF] = { "off", 0, "CMD", "and this one to switch off" },
		RUN_OPTIONS,
		[OPT_REPEAT] = { "repeat", 0, "N", "pairs of runs (default 6)", 2, QC_MAX_PAIRS, true },
		[OPT_SOURCE] = { "source", 0, "NAME", "hooks or bpf (default: the best present)" },
	},
	.min_operands = 1,
	.max_operands = MAX_OPERANDS,
	.run = run,
};
