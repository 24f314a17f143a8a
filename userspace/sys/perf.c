// SPDX-License-Identifier: GPL-2.0
/* perf writes to files in memory, so that nothing is left after kill -9. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "sys/perf.h"

#define START_LIMIT (30 * QC_SEC)
#define END_LIMIT (120 * QC_SEC)

/* perf's complaints start with a line such as "Error:". */
static const char *complaint(const struct qc_perf *perf)
{
	char text[200], *line, *rest = text;
	ssize_t length = pread(perf->log, text, sizeof(text) - 1, 0);

	text[length > 0 ? length : 0] = '\0';
	while ((line = strsep(&rest, "\n")))
		if (strlen(line) > sizeof("Warning:"))
			return qc_intern("perf failed: %s", line);
	return "perf failed without a message";
}

/* The kernel unwinds itself. Programs seldom have frame pointers. */
static int spawn_record(struct qc_perf *perf, const struct qc_perf_options *options, int control,
			struct qc_error *err)
{
	const char *const words[] = {
		perf->program,
		"record",
		"--output=-",
		"--no-buildid",
		"--no-bpf-event",
		"--delay=-1",
		"--clockid=monotonic",
		"--sample-cpu",
		QC_PATH("--control=fd:%d,%d", control, control),
		QC_PATH("--freq=%u", options->hz ?: QC_PERF_HZ),
		options->process ? "--call-graph=dwarf,1024" : "-g",
		options->process ? QC_PATH("--pid=%d", options->process) : "--all-cpus",
		options->event ? QC_PATH("--event=%s", options->event) : NULL,
		options->capped ? "--max-size=32M" : NULL,
		options->receiving ? "--kernel-callchains" : NULL,
		NULL,
	};
	const char *argv[QC_ARRAY_SIZE(words)] = {};
	struct qc_spawn spawn = { .argv = argv,
				  .stdio = { -1, perf->data, perf->log },
				  .inherited = control };
	size_t i, kept = 0;

	for (i = 0; i < QC_ARRAY_SIZE(words); i++)
		if (words[i])
			argv[kept++] = words[i];
	return qc_child_start(&perf->child, &spawn, err);
}

static bool start_sampling(int control, u64 deadline)
{
	char reply[8];

	if (send(control, "enable\n", 7, MSG_NOSIGNAL) < 0)
		return false;
	while (!qc_wait(control, deadline))
		if (qc_stop_requested() || qc_now() >= deadline)
			return false;
	return read(control, reply, sizeof(reply)) > 0;
}

static const char *start(struct qc_perf *perf, const struct qc_perf_options *options)
{
	u64 deadline = qc_now() + START_LIMIT;
	struct qc_error err;
	int ends[2], ret;
	bool late;

	if (!qc_find_program(perf->program, "perf"))
		return "perf is not on the PATH; Debian has it in linux-perf";
	perf->data = memfd_create("perf.data", MFD_CLOEXEC);
	perf->log = memfd_create("perf.log", MFD_CLOEXEC);
	if (perf->data < 0 || perf->log < 0 ||
	    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return qc_intern("cannot make files for perf: %m");
	perf->control = ends[0];
	ret = spawn_record(perf, options, ends[1], &err);
	close(ends[1]);
	if (ret)
		return qc_intern("%s", err.text);
	if (start_sampling(perf->control, deadline))
		return NULL;
	late = qc_now() >= deadline;
	qc_child_end(&perf->child, 0);
	return late ? "perf was not sampling after 30 s, as when no CPU has time for it" :
		      complaint(perf);
}

void qc_perf_start(struct qc_perf *perf, const struct qc_perf_options *options)
{
	*perf = (struct qc_perf){ .receiving = options->receiving,
				  .data = -1,
				  .log = -1,
				  .control = -1 };
	perf->failure = start(perf, options);
}

const char *qc_perf_stop(struct qc_perf *perf)
{
	if (perf->failure || !perf->child.pid)
		return perf->failure;
	kill(perf->child.pid, SIGINT);
	qc_child_end(&perf->child, END_LIMIT);
	if (perf->child.status && perf->child.status != 128 + SIGINT)
		perf->failure = complaint(perf);
	return perf->failure;
}

static const char *spawn_reader(struct qc_perf *perf, const char *const *args, int out)
{
	const char *argv[QC_MAX_ARGS + 3] = { perf->program, *args++, "--input=-" };
	/* Or it may ask a server for symbols, and follow the user's settings. */
	const char *const variables[] = { "DEBUGINFOD_URLS", "", "PERF_CONFIG", "/dev/null", NULL };
	struct qc_spawn spawn = { .argv = argv,
				  .variables = variables,
				  .stdio = { perf->data, out, perf->log } };
	struct qc_error err;
	size_t i;

	for (i = 0; i < QC_MAX_ARGS - 1 && args[i]; i++)
		argv[i + 3] = args[i];
	if (lseek(perf->data, 0, SEEK_SET) || lseek(perf->log, 0, SEEK_SET) ||
	    ftruncate(perf->log, 0))
		return qc_intern("cannot read what perf wrote: %m");
	if (qc_child_start(&perf->child, &spawn, &err))
		return qc_intern("%s", err.text);
	return NULL;
}

/* Through a pipe, since the text is several times the size of the samples. */
const char *qc_perf_read(struct qc_perf *perf, const char *const *args,
			 int (*parse)(FILE *text, void *data), void *data)
{
	const char *failure;
	int ends[2];
	FILE *text;

	if (pipe2(ends, O_CLOEXEC))
		return qc_intern("cannot make files for perf: %m");
	failure = spawn_reader(perf, args, ends[1]);
	close(ends[1]);
	text = fdopen(ends[0], "r");
	if (!failure && (!text || parse(text, data)))
		failure = "out of memory";
	if (text)
		fclose(text);
	else
		close(ends[0]);
	qc_child_end(&perf->child, END_LIMIT);
	if (!failure && perf->child.status)
		failure = complaint(perf);
	return failure;
}

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

void qc_perf_close(struct qc_perf *perf)
{
	qc_perf_stop(perf);
	close_if_open(perf->control);
	close_if_open(perf->log);
	close_if_open(perf->data);
}

const char *qc_perf_read_samples(struct qc_perf *perf, struct qc_perf_script *script)
{
	struct qc_error ignored;

	if (qc_kallsyms_load(&script->kernel, "/proc/kallsyms", &ignored))
		qc_kallsyms_free(&script->kernel);
	return qc_perf_read(perf, qc_perf_script_args, qc_perf_script_parse, script);
}

int qc_perf_count_sample(void *stacks, struct qc_perf_sample *sample)
{
	struct qc_stack *stack = &sample->stack;
	unsigned int depth = stack->lock + 2;

	stack->frame += stack->depth - depth;
	stack->depth = depth;
	stack->cpu = QC_NO_CPU;
	stack->weight = 0;
	return sample->blind ? 0 : qc_stacks_add(stacks, stack);
}

static const char *read_profile(struct qc_perf *perf, struct qc_profile *profile)
{
	struct qc_stacks stacks = {};
	struct qc_perf_script script = { .stacks = &stacks,
					 .take = qc_perf_count_sample,
					 .data = &stacks,
					 .receiving = perf->receiving,
					 .to_ns = QC_FOREVER };
	const char *failure = qc_perf_read_samples(perf, &script);

	qc_kallsyms_free(&script.kernel);
	if (!failure && qc_profile_of_stacks(profile, &stacks, QC_ALL_CPUS))
		failure = "out of memory";
	qc_stacks_free(&stacks);
	return failure;
}

void qc_perf_finish(struct qc_perf *perf, struct qc_profile *profile)
{
	const char *failure = qc_perf_stop(perf) ?: read_profile(perf, profile);

	if (failure)
		profile->samples = qc_no_value(failure);
	qc_profile_rank(profile, QC_MAX_FUNCTIONS);
	qc_perf_close(perf);
}
