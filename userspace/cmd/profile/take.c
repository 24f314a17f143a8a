// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cmd/profile/take.h"
#include "cmd/profile/waiting.h"

struct taking {
	const struct profile_plan *plan;
	struct qc_profiling *run;
	char program[PATH_MAX];
	struct qc_child child;
};

static int find_command(struct taking *taking, struct qc_error *err)
{
	const char *name = taking->plan->command[0];
	struct stat status;

	if (!name)
		return 0;
	if (strchr(name, '/'))
		qc_path(taking->program, "%s", name);
	else if (!qc_find_program(taking->program, name))
		return qc_bad_input(err, "there is no command '%s' on the PATH; give its path",
				    name);
	if (stat(taking->program, &status) || !S_ISREG(status.st_mode) ||
	    access(taking->program, X_OK))
		return qc_bad_input(err,
				    "'%s' is not a program that can be run; check its path and mode",
				    name);
	return 0;
}

/* It has its own process group, which a terminal would stop if it read. */
static int start_command(struct taking *taking, struct qc_error *err)
{
	const struct profile_plan *plan = taking->plan;
	const char *argv[MAX_OPERANDS + 1] = { taking->program };
	struct qc_spawn spawn = {
		.argv = argv,
		.whole_group = true,
		.stdio = { isatty(STDIN_FILENO) ? -1 : STDIN_FILENO,
			   plan->json ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO },
	};
	char *text = taking->run->command;
	unsigned int i;

	/* In the joined words, a space in a directory would pass for its end. */
	QC_TEXT_SET(taking->run->command,
		    plan->redactor ? basename(plan->command[0]) : plan->command[0]);
	for (i = 1; plan->command[i]; i++) {
		argv[i] = plan->command[i];
		qc_text_copy(text, QC_SYMBOL_SIZE,
			     QC_PATH("%s %.*s", text, QC_SYMBOL_SIZE, argv[i]));
	}
	return qc_child_start(&taking->child, &spawn, err);
}

static int keep_stepping(struct taking *taking, u64 period, bool (*step)(void *source),
			 void *source, struct qc_error *err)
{
	const struct profile_plan *plan = taking->plan;
	u64 end = plan->limit_ns ? qc_now() + plan->limit_ns : QC_FOREVER;
	bool more;

	if (plan->command[0] && start_command(taking, err))
		return -1;
	do {
		u64 due = qc_now() + period;

		due = due < end ? due : end;
		if (plan->command[0])
			more = !qc_child_wait(&taking->child, due);
		else
			more = qc_sleep_until(due);
		/* A command is left to finish, though the profile is full. */
		if (!step(source) && !plan->command[0])
			break;
	} while (more && !qc_stop_requested() && qc_now() < end);
	return 0;
}

static void end_command(struct taking *taking)
{
	if (taking->child.pid)
		qc_profiling_note(taking->run,
				  "The command was still running at the end, and was stopped.");
	else if (taking->child.status)
		qc_profiling_note(taking->run, qc_intern("The command failed, with status %d.",
							 taking->child.status));
	qc_child_end(&taking->child, 0);
}

static bool step_sampling(void *sampling)
{
	return qc_sampling_step(sampling);
}

static int take_hotspots(struct taking *taking, struct qc_hotspots *hot, struct qc_error *err)
{
	struct qc_sampling sampling;
	int ret;

	taking->run = &hot->run;
	if (qc_sampling_start(&sampling, &taking->plan->sampling, err))
		return -1;
	if (!taking->plan->command[0] && isatty(STDERR_FILENO))
		say("sampling for %g s; Ctrl-C ends it sooner", qc_seconds(taking->plan->limit_ns));
	ret = keep_stepping(taking, QC_SEC, step_sampling, &sampling, err);
	qc_perf_stop(&sampling.perf);
	end_command(taking);
	ret = ret ?: qc_sampling_finish(&sampling, hot, err);
	qc_sampling_close(&sampling);
	return ret;
}

static bool step_waiting(void *waiting)
{
	qc_waiting_step(waiting);
	return true;
}

static int take_waits(struct taking *taking, struct qc_waits *waits, struct qc_error *err)
{
	struct qc_waiting waiting;
	struct qc_error ignored;
	int ret;

	taking->run = &waits->run;
	if (qc_waiting_start(&waiting, waits, err))
		return -1;
	ret = keep_stepping(taking, QC_WAITING_STEP, step_waiting, &waiting, err);
	ret |= qc_waiting_finish(&waiting, ret ? &ignored : err);
	end_command(taking);
	return ret;
}

int profile_take(struct qc_profile_file *file, const struct profile_plan *plan,
		 struct qc_error *err)
{
	struct taking taking = { .plan = plan };
	int ret;

	if (find_command(&taking, err))
		return -1;
	qc_catch_signals();
	file->of_waits = plan->waits;
	if (plan->waits)
		ret = take_waits(&taking, &file->waits, err);
	else
		ret = take_hotspots(&taking, &file->hot, err);
	return ret ?: qc_profile_file_redact(file, plan->redactor, err);
}
