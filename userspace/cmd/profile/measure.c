// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/command.h"
#include "cmd/profile/measure.h"
#include "cmd/profile/waits_trace.h"

struct job {
	const struct profile_plan *plan;
	struct qc_profile_run *run;
	char program[PATH_MAX];
	struct qc_child child;
};

static int find_command(struct job *job, struct qc_error *err)
{
	const char *name = job->plan->command[0];
	struct stat status;

	if (!name)
		return 0;
	if (strchr(name, '/'))
		qc_path(job->program, "%s", name);
	else if (!qc_find_program(job->program, name))
		return qc_bad_input(err, "there is no command '%s' on the PATH; give its path",
				    name);
	if (stat(job->program, &status) || !S_ISREG(status.st_mode) || access(job->program, X_OK))
		return qc_bad_input(err,
				    "'%s' is not a program that can be run; check its path and mode",
				    name);
	return 0;
}

/* It has its own process group, which a terminal would stop if it read. */
static int start_command(struct job *job, struct qc_error *err)
{
	const struct profile_plan *plan = job->plan;
	const char *argv[MAX_OPERANDS + 1] = { job->program };
	struct qc_spawn spawn = {
		.argv = argv,
		.whole_group = true,
		.stdio = { isatty(STDIN_FILENO) ? -1 : STDIN_FILENO,
			   plan->json ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO },
	};
	char *text = job->run->command;
	unsigned int i;

	/* In the joined words, a space in a directory would pass for its end. */
	QC_TEXT_SET(job->run->command,
		    plan->redactor ? basename(plan->command[0]) : plan->command[0]);
	for (i = 1; plan->command[i]; i++) {
		argv[i] = plan->command[i];
		qc_text_copy(text, QC_SYMBOL_SIZE,
			     QC_PATH("%s %.*s", text, QC_SYMBOL_SIZE, argv[i]));
	}
	return qc_child_start(&job->child, &spawn, err);
}

static int keep_stepping(struct job *job, u64 period, bool (*step)(void *source), void *source,
			 struct qc_error *err)
{
	const struct profile_plan *plan = job->plan;
	u64 end = plan->limit_ns ? qc_now() + plan->limit_ns : QC_FOREVER;
	bool more;

	if (plan->command[0] && start_command(job, err))
		return -1;
	do {
		u64 due = qc_now() + period;

		due = due < end ? due : end;
		if (plan->command[0])
			more = !qc_child_wait(&job->child, due);
		else
			more = qc_sleep_until(due);
		/* A command is left to finish, though the profile is full. */
		if (!step(source) && !plan->command[0])
			break;
	} while (more && !qc_stop_requested() && qc_now() < end);
	return 0;
}

static void end_command(struct job *job)
{
	if (job->child.pid)
		qc_profile_note(job->run,
				"The command was still running at the end, and was stopped.");
	else if (job->child.status)
		qc_profile_note(job->run, qc_intern("The command failed, with status %d.",
						    job->child.status));
	qc_child_end(&job->child, 0);
}

static bool step_sampling(void *sampling)
{
	return qc_sampling_step(sampling);
}

static int measure_hotspots(struct job *job, struct qc_hotspots *hot, struct qc_error *err)
{
	struct qc_sampling sampling;
	int ret;

	job->run = &hot->run;
	if (qc_sampling_start(&sampling, &job->plan->sampling, err))
		return -1;
	if (!job->plan->command[0] && isatty(STDERR_FILENO))
		say("sampling for %g s; Ctrl-C ends it sooner", qc_seconds(job->plan->limit_ns));
	ret = keep_stepping(job, QC_SEC, step_sampling, &sampling, err);
	qc_perf_stop(&sampling.perf);
	end_command(job);
	ret = ret ?: qc_sampling_finish(&sampling, hot, err);
	qc_sampling_close(&sampling);
	return ret;
}

static bool step_waits(void *trace)
{
	qc_waits_trace_step(trace);
	return true;
}

static int measure_waits(struct job *job, struct qc_waits *waits, struct qc_error *err)
{
	struct qc_waits_trace trace;
	struct qc_error ignored;
	int ret;

	job->run = &waits->run;
	if (qc_waits_trace_start(&trace, waits, err))
		return -1;
	ret = keep_stepping(job, QC_WAITS_STEP, step_waits, &trace, err);
	ret |= qc_waits_trace_finish(&trace, ret ? &ignored : err);
	end_command(job);
	return ret;
}

int profile_measure(struct qc_profile_file *file, const struct profile_plan *plan,
		    struct qc_error *err)
{
	struct job job = { .plan = plan };
	int ret;

	if (find_command(&job, err))
		return -1;
	qc_catch_signals();
	file->of_waits = plan->waits;
	if (plan->waits)
		ret = measure_waits(&job, &file->waits, err);
	else
		ret = measure_hotspots(&job, &file->hot, err);
	return ret ?: qc_profile_file_redact(file, plan->redactor, err);
}
