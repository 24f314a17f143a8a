// SPDX-License-Identifier: GPL-2.0
/* The CPUs and priority of threaded NAPI, whose threads end with their queues. */
#include <errno.h>
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/file.h"
#include "control/port/kinds.h"
#include "record/snapshot.h"

struct thread {
	u64 napi;
	u64 pid;
};

struct threads {
	struct thread thread[2 * QC_MAX_QUEUES];
	size_t count;
};

struct scheduling {
	u32 place; /* among the port's threads, as NAPI's numbers change */
	int policy;
	int nice;
	struct sched_param priority;
	cpu_set_t cpus;
};

static int by_napi(const void *a, const void *b)
{
	const struct thread *x = a, *y = b;

	if (x->napi != y->napi)
		return x->napi > y->napi ? 1 : -1;
	return (x->pid > y->pid) - (x->pid < y->pid);
}

/* A thread is called napi/NAME-NUMBER. */
static bool serves(const char *command, const char *interface, u64 *napi)
{
	const char *prefix = QC_PATH("napi/%s-", interface);

	return !strncmp(command, prefix, strlen(prefix)) &&
	       qc_parse_u64(command + strlen(prefix), 10, napi);
}

static void list_threads(struct threads *threads, const struct qc_device *device)
{
	char text[64];
	glob_t found;
	size_t i;

	threads->count = 0;
	if (qc_file_read(QC_PATH("/sys/class/net/%s/threaded", device->name), text, sizeof(text)) ||
	    *text == '0' || glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &found))
		return;
	for (i = 0; i < found.gl_pathc && threads->count < QC_ARRAY_SIZE(threads->thread); i++) {
		struct thread *thread = &threads->thread[threads->count];

		qc_file_read(QC_PATH("%s/comm", found.gl_pathv[i]), text, sizeof(text));
		/* Any program can take such a name, but only the kernel's have no file. */
		threads->count += (serves(text, device->name, &thread->napi) ||
				   serves(text, device->saved_name, &thread->napi)) &&
				  qc_link_name(QC_PATH("%s/exe", found.gl_pathv[i]), text,
					       sizeof(text)) &&
				  qc_parse_u64(basename(found.gl_pathv[i]), 10, &thread->pid);
	}
	globfree(&found);
	qsort(threads->thread, threads->count, sizeof(struct thread), by_napi);
}

static int read_threads(struct qc_reading *reading)
{
	struct threads threads;
	u32 i;

	list_threads(&threads, reading->device);
	for (i = 0; i < threads.count; i++) {
		pid_t pid = (pid_t)threads.thread[i].pid;
		struct scheduling now = { .place = i,
					  .policy = sched_getscheduler(pid),
					  .nice = getpriority(PRIO_PROCESS, pid) };

		if (!sched_getparam(pid, &now.priority) &&
		    !sched_getaffinity(pid, sizeof(now.cpus), &now.cpus))
			qc_setting_add(reading,
				       (struct qc_port_setting){ .value = &now,
								 .size = sizeof(now) },
				       "the CPUs and priority of NAPI thread %u", i);
	}
	return 0;
}

static int write_thread(const struct qc_device *device, const struct qc_port_setting *setting)
{
	const struct scheduling *wanted = setting->request;
	struct threads threads;
	pid_t pid;

	list_threads(&threads, device);
	errno = ESRCH;
	if (wanted->place >= threads.count)
		return -1;
	pid = (pid_t)threads.thread[wanted->place].pid;
	if (sched_setscheduler(pid, wanted->policy, &wanted->priority) ||
	    setpriority(PRIO_PROCESS, pid, wanted->nice))
		return -1;
	return sched_setaffinity(pid, sizeof(wanted->cpus), &wanted->cpus);
}

const struct qc_setting_kind qc_napi_threads = {
	.name = "NAPI threads",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CPUS | QC_MAY_VANISH | QC_DRIVER_SETS,
	.read = read_threads,
	.write = write_thread,
};
