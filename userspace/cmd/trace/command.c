// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "base/wait.h"
#include "cli/command.h"
#include "cmd/trace/reader.h"
#include "cmd/trace/view.h"
#include "control/command.h"
#include "control/journal.h"
#include "control/level.h"
#include "out/file.h"
#include "source/beneath.h"

/* The core's polls last this long at 64,000 a second. */
#define READ_PERIOD (2 * QC_MSEC)

enum {
	OPT_OUTPUT,
	OPT_SECONDS,
};

struct tracing {
	const struct arguments *args;
	struct qc_poll_tracer tracer;
	struct qc_trace trace;
};

/* It rests for as long as a reading took, so that it never takes a whole CPU. */
static int follow(struct tracing *t, struct qc_error *err)
{
	u64 end = qc_now() + (u64)(number_or(t->args, OPT_SECONDS, 1) * QC_SEC);
	u64 rest = READ_PERIOD;
	bool more = true;

	while (more && !t->trace.full) {
		u64 due = qc_now() + rest, began;

		more = qc_sleep_until(due < end ? due : end) && due < end;
		began = qc_now();
		if (qc_poll_tracer_read(&t->tracer, &t->trace, err))
			return -1;
		rest = qc_now() - began;
		if (rest < READ_PERIOD)
			rest = READ_PERIOD;
	}
	return 0;
}

static int raise_and_follow(struct tracing *t, struct qc_error *err)
{
	const struct qc_change_plan plan = { .level = true };
	struct changes changes;
	int ret;

	if (changes_begin(&changes, NULL, "trace sets the level", err))
		return -1;
	ret = qc_change_save(&changes.change, &plan, err);
	if (!ret) {
		ret = qc_set_level(qc_level_names[QC_LEVEL_FULL], err) ?: follow(t, err);
		changes_undo(&changes);
	}
	return changes_end(&changes, ret, err);
}

/* A level that a run which was killed left at full is not the user's choice. */
static int gather(struct tracing *t, struct qc_error *err)
{
	bool running = t->tracer.level == QC_LEVEL_FULL && !qc_journal_exists();

	if (running && !t->args->option[OPT_SECONDS])
		return qc_poll_tracer_read(&t->tracer, &t->trace, err);
	if (qc_poll_tracer_read(&t->tracer, NULL, err))
		return -1;
	return running ? follow(t, err) : raise_and_follow(t, err);
}

static int export(struct tracing *t, FILE *out, struct qc_error *err)
{
	if (gather(t, err))
		return -1;
	if (!t->trace.count)
		return qc_cannot(
			err,
			"%s was not polled; try again while packets arrive, or give more --seconds",
			t->trace.port.name);
	if (t->trace.full)
		say("stopped at the limit of %d polls", QC_MAX_POLLS);
	return qc_view_timeline(out, &t->trace, err);
}

static int export_to_file(struct tracing *t, const char *path, struct qc_error *err)
{
	struct qc_draft draft;

	if (open_output(&draft, path, err))
		return -1;
	if (close_output(&draft, export(t, draft.file, err), err))
		return -1;
	return qc_view_trace_summary(stdout, &t->trace, t->args->json, err);
}

static int run_trace(const struct arguments *args, struct qc_error *err)
{
	const char *path = args->option[OPT_OUTPUT];
	struct tracing *t = calloc(1, sizeof(*t));
	const char *port;
	int ret;

	if (!t)
		return qc_no_memory(err);
	t->args = args;
	qc_catch_signals();
	changes_recover();
	port = qc_only_port(args->operand[0], err);
	ret = port ? qc_poll_tracer_open(&t->tracer, &t->trace, port, err) : -1;
	if (!ret && path && strcmp(path, "-") != 0)
		ret = export_to_file(t, path, err);
	else if (!ret)
		ret = export(t, stdout, err);
	qc_trace_free(&t->trace);
	free(t);
	return ret;
}

COMMAND(trace) = {
	.name = "trace",
	.operands = "INTERFACE",
	.summary = "Export recent polls as a timeline that Perfetto opens",
	.details =
		"Needs a patched driver. At level full it exports the last 128 polls of each queue.\n"
		"Otherwise it sets that level for one second, and then puts it back.",
	.options = {
		[OPT_OUTPUT] = { "output", 'o', "FILE",
				 "write to FILE, and print a summary" },
		[OPT_SECONDS] = SECONDS_OPTION("seconds",
					       "follow the polls for this long"),
	},
	.min_operands = 1,
	.max_operands = 1,
	.run = run_trace,
};
