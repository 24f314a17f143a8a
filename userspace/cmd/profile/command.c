// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "cli/command.h"
#include "cmd/profile/diff.h"
#include "cmd/profile/flamegraph.h"
#include "cmd/profile/measure.h"
#include "cmd/profile/hotspots_view.h"
#include "cmd/profile/waits_view.h"
#include "source/beneath.h"

#define DEFAULT_SECONDS 10

enum {
	OPT_SECONDS,
	OPT_WAIT,
	OPT_EVENT,
	OPT_HZ,
	OPT_SOURCE,
	OPT_SENT,
	OPT_BY_QUEUE,
	OPT_CALLERS,
	OPT_ANNOTATE,
	OPT_TOP,
	OPT_OUTPUT,
	OPT_FLAMEGRAPH,
	OPT_FOLDED,
	OPT_INPUT,
	OPT_DIFF,
	OPT_NO_REDACT,
};

#define NR_FILES 3 /* from OPT_OUTPUT on */

#define BIT(id) (1U << (id))
#define OF_SAMPLING (BIT(OPT_EVENT) | BIT(OPT_HZ) | BIT(OPT_SOURCE) | BIT(OPT_SENT))
#define OF_WORK (BIT(OPT_BY_QUEUE) | BIT(OPT_CALLERS) | BIT(OPT_ANNOTATE))

static const struct command profile_command;

static int refuse_options(const struct arguments *args, unsigned int mask, const char *mode,
			  struct qc_error *err)
{
	unsigned int id;

	for (id = 0; id < MAX_OPTIONS; id++)
		if (args->option[id] && (mask & BIT(id)))
			return qc_bad_input(err, "--%s does not go with %s; leave it out",
					    profile_command.options[id].name, mode);
	return 0;
}

static int make_plan(struct profile_plan *plan, const struct arguments *args,
		     struct qc_redactor *redactor, struct qc_error *err)
{
	const char *const *command = args->operand + args->before_dashes;
	const char *interface = args->before_dashes ? args->operand[0] : NULL;

	*plan = (struct profile_plan){
		.waits = args->option[OPT_WAIT],
		.sampling = { interface, args->option[OPT_SOURCE], args->option[OPT_SENT],
			      args->option[OPT_EVENT], (unsigned int)number_or(args, OPT_HZ, 0),
			      args->option[OPT_ANNOTATE] },
		.command = command,
		.limit_ns = (u64)(QC_SEC *
				  number_or(args, OPT_SECONDS, *command ? 0 : DEFAULT_SECONDS)),
		.json = args->json,
		.redactor = redactor,
	};
	if (plan->waits && (interface || !*command))
		return qc_bad_input(
			err,
			"--wait follows a command, and no interface; use: qcycles profile --wait -- COMMAND");
	if (args->before_dashes > 1 || !args->operands)
		return qc_bad_input(
			err,
			"%s; use: qcycles profile INTERFACE, or qcycles profile [INTERFACE] -- COMMAND",
			args->operands ? "a command comes after --" : "an argument is missing");
	if (plan->waits)
		return refuse_options(args, OF_SAMPLING | OF_WORK, "--wait", err);
	if (!interface)
		return refuse_options(args, BIT(OPT_SOURCE) | BIT(OPT_SENT) | BIT(OPT_BY_QUEUE),
				      "a profile without an interface", err);
	/* The samples are of all that the port's polls bring, whichever device it is for. */
	if (!args->option[OPT_SENT])
		plan->sampling.interface = qc_only_port(interface, err);
	return plan->sampling.interface ? 0 : -1;
}

static int load(struct qc_profile_file *file, const struct arguments *args,
		struct qc_redactor *redactor, struct qc_error *err)
{
	if (args->operands)
		return qc_bad_input(err, "--input shows a saved profile; leave out '%s'",
				    args->operand[0]);
	if (refuse_options(args, OF_SAMPLING | BIT(OPT_SECONDS), "--input", err) ||
	    qc_profile_file_load(file, args->option[OPT_INPUT], redactor, err))
		return -1;
	return refuse_options(args, file->of_waits ? OF_WORK : BIT(OPT_WAIT),
			      file->of_waits ? "a profile of waits" : "a profile of work", err);
}

static json_t *document(const struct qc_profile_file *file, const struct qc_profile_view *view)
{
	if (file->of_waits)
		return qc_waits_json(&file->waits);
	return qc_hotspots_document(&file->hot, view);
}

static int write_file(FILE *out, unsigned int id, const struct qc_profile_file *file)
{
	const struct qc_profile_view all = {};
	struct qc_error ignored;

	if (id == OPT_OUTPUT)
		return qc_json_write(out, document(file, &all), JSON_INDENT(2), &ignored);
	return id == OPT_FOLDED ? qc_folded_stacks(out, file) : qc_flamegraph_svg(out, file);
}

/* Before measuring, so that a wrong path costs no measurement. */
static int open_files(struct qc_draft *drafts, const struct arguments *args, struct qc_error *err)
{
	const char *const *path = &args->option[OPT_OUTPUT];
	const char *input = args->option[OPT_INPUT];
	unsigned int i, j;

	for (i = 0; i < NR_FILES; i++) {
		if (!path[i])
			continue;
		if (!strcmp(path[i], "-"))
			return qc_bad_input(err, "standard output has the table; give --%s a file",
					    profile_command.options[OPT_OUTPUT + i].name);
		if (qc_draft_open(&drafts[i], path[i]))
			return qc_cannot_write(path[i], err);
		for (j = 0; j < i; j++)
			if (*drafts[j].final && !strcmp(drafts[j].final, drafts[i].final))
				input = path[i];
		if (input && (input == path[i] || qc_same_file(input, path[i])))
			return qc_bad_input(err, "'%s' is named twice; give each its own file",
					    path[i]);
	}
	return 0;
}

static int write_files(struct qc_draft *drafts, const struct arguments *args,
		       const struct qc_profile_file *file, struct qc_error *err)
{
	unsigned int i;

	for (i = 0; i < NR_FILES; i++)
		if (drafts[i].file &&
		    (write_file(drafts[i].file, OPT_OUTPUT + i, file) ||
		     qc_flush(drafts[i].file, err) || qc_draft_commit(&drafts[i])))
			return qc_cannot(err,
					 "cannot write '%s': %m; make room, or write elsewhere",
					 args->option[OPT_OUTPUT + i]);
	return 0;
}

/* What could be shown has been. This names what was asked for and is not there. */
static int explain_gaps(const struct qc_hotspots *hot, const struct arguments *args,
			struct qc_error *err)
{
	const char *calls = args->option[OPT_CALLERS];
	const char *code = args->option[OPT_ANNOTATE];

	if (args->option[OPT_BY_QUEUE] && hot->no_queues)
		return qc_cannot(err, "cannot split by queue: %s", hot->no_queues);
	if (calls && !qc_stacks_have(&hot->run.stacks, calls))
		return qc_cannot(err, "no sample was in '%s'; give a name from the table", calls);
	if (code && strcmp(code, hot->annotation.function) != 0)
		return qc_cannot(
			err,
			"the profile does not hold the code of '%s'; take another with --annotate",
			code);
	if (code && hot->annotation.absent)
		return qc_cannot(err, "cannot annotate '%s': %s", code, hot->annotation.absent);
	return 0;
}

static int show(const struct qc_profile_file *file, const struct arguments *args,
		struct qc_error *err)
{
	const char *calls = args->option[OPT_CALLERS];
	const struct qc_profile_view view = {
		.top = (unsigned int)number_or(args, OPT_TOP, 0),
		.by_queue = args->option[OPT_BY_QUEUE],
		.calls = calls && qc_stacks_have(&file->hot.run.stacks, calls) ? calls : NULL,
		.annotation = !strcmp(args->option[OPT_ANNOTATE] ?: "",
				      file->hot.annotation.function),
	};

	if (args->json)
		return qc_json_write(stdout, document(file, &view), JSON_INDENT(2), err);
	if (file->of_waits)
		return qc_view_waits(stdout, &file->waits, view.top ?: QC_TOP_LINES, err);
	return qc_view_hotspots(stdout, &file->hot, &view, err);
}

static int run_diff(const struct arguments *args, struct qc_redactor *redactor,
		    struct qc_error *err)
{
	struct qc_profile_file files[2] = {};
	const struct qc_hotspots *pair[] = { &files[0].hot, &files[1].hot };
	int ret, i;

	if (args->operands != 2)
		return qc_bad_input(err,
				    "--diff needs two files; use: qcycles profile --diff BEFORE AFTER");
	ret = refuse_options(args, ~(BIT(OPT_DIFF) | BIT(OPT_TOP)), "--diff", err);
	for (i = 0; !ret && i < 2; i++) {
		ret = qc_profile_file_load(&files[i], args->operand[i], redactor, err);
		if (!ret && files[i].of_waits)
			ret = qc_bad_input(err, "'%s' is a profile of waits; show it with --input",
					   args->operand[i]);
	}
	if (!ret)
		ret = qc_view_profile_diff(stdout, pair, args->operand,
					   (unsigned int)number_or(args, OPT_TOP, 0), args->json,
					   err);
	qc_profile_file_free(&files[0]);
	qc_profile_file_free(&files[1]);
	return ret;
}

static int run_one(const struct arguments *args, struct qc_redactor *redactor, struct qc_error *err)
{
	struct qc_draft drafts[NR_FILES] = {};
	struct qc_profile_file file = {};
	struct profile_plan plan;
	int ret, i;

	if (args->option[OPT_INPUT])
		ret = load(&file, args, redactor, err) ?: open_files(drafts, args, err);
	else
		ret = make_plan(&plan, args, redactor, err) || open_files(drafts, args, err) ||
		      profile_measure(&file, &plan, err);
	/* The table comes even if a file could not be written. */
	if (!ret)
		ret = (write_files(drafts, args, &file, err) | show(&file, args, err)) ||
		      explain_gaps(&file.hot, args, err);
	for (i = 0; i < NR_FILES; i++)
		if (drafts[i].file)
			qc_draft_close(&drafts[i]);
	qc_profile_file_free(&file);
	return ret ? -1 : QC_DONE;
}

static int run_profile(const struct arguments *args, struct qc_error *err)
{
	struct qc_redactor state = {};
	struct qc_redactor *redactor = args->option[OPT_NO_REDACT] ? NULL : &state;
	int ret;

	if (args->option[OPT_DIFF])
		ret = run_diff(args, redactor, err);
	else
		ret = run_one(args, redactor, err);
	qc_redactor_free(&state);
	return ret;
}

COMMAND(profile) = {
	.name = "profile",
	.operands = "[INTERFACE] [-- COMMAND...]",
	.other_forms = { "--wait [OPTION...] -- COMMAND...", "--input FILE [OPTION...]",
			 "--diff BEFORE AFTER" },
	.summary = "Show which functions take the cycles, or where a command waits",
	.details =
		"Samples all CPUs with perf, for a time or while COMMAND runs, and divides by\n"
		"INTERFACE's packets. Needs root.",
	.options = {
		[OPT_SECONDS] = SECONDS_OPTION("seconds",
					       "how long (default 10, or until COMMAND ends)"),
		[OPT_WAIT] = { "wait", 0, NULL, "show where COMMAND waits instead" },
		[OPT_EVENT] = { "event", 0, "NAME",
				"sample on this event of perf's (default cycles)" },
		[OPT_HZ] = { "hz", 0, "N", "samples a second on each CPU (default 997)",
			     1, 100000, true },
		[OPT_SOURCE] = { "source", 0, "NAME",
				 "what counts packets: hooks, bpf or counters" },
		[OPT_SENT] = { "sent", 0, NULL, "divide by the packets that were sent" },
		[OPT_BY_QUEUE] = { "by-queue", 0, NULL, "a table for each receive queue" },
		[OPT_CALLERS] = { "callers", 0, "FUNCTION", "its callers and callees" },
		[OPT_ANNOTATE] = { "annotate", 0, "FUNCTION",
				   "its instructions, with their samples" },
		[OPT_TOP] = { "top", 0, "N", "lines in a table (default 20)", 1, 1e6, true },
		[OPT_OUTPUT] = { "output", 'o', "FILE", "save the profile" },
		[OPT_FLAMEGRAPH] = { "flamegraph", 0, "FILE", "write a flame graph, as SVG" },
		[OPT_FOLDED] = { "folded", 0, "FILE", "write folded stacks" },
		[OPT_INPUT] = { "input", 'i', "FILE", "show a saved profile" },
		[OPT_DIFF] = { "diff", 0, NULL,
			       "set two saved profiles, given as arguments, against each other" },
		[OPT_NO_REDACT] = { "no-redact", 0, NULL, "keep the host name, addresses and COMMAND's arguments" },
	},
	.max_operands = MAX_OPERANDS,
	.run = run_profile,
};
