// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "sys/events/list.h"

#define PARANOID "/proc/sys/kernel/perf_event_paranoid"

_Static_assert(QC_METER_EVENTS == QC_MAX_EVENTS, "the totals fill a queue");

int qc_event_open(const struct qc_event_list *list, unsigned int event, int cpu)
{
	struct perf_event_attr attr = list->attr[event];

	if (list->events.event[event].state != QC_EVENT_COUNTED) {
		errno = ENOENT;
		return -1;
	}
	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.pinned = list->pinned;
	attr.exclude_kernel |= list->user_only;
	/* libpfm4 sets these, and not every PMU can tell a guest from its host. */
	attr.exclude_guest = 0;
	attr.exclude_hv = 0;
	return (int)syscall(SYS_perf_event_open, &attr, cpu < 0 ? 0 : -1, cpu, -1,
			    PERF_FLAG_FD_CLOEXEC);
}

/* A hybrid CPU has the last two in place of the first. */
static bool has_pmu(void)
{
	return qc_file_exists("/sys/bus/event_source/devices/cpu") ||
	       qc_file_exists("/sys/bus/event_source/devices/cpu_core") ||
	       qc_file_exists("/sys/bus/event_source/devices/cpu_atom");
}

/* 0, or the errno. */
static int try_event(const struct qc_event_list *list, unsigned int event, int cpu)
{
	int fd = qc_event_open(list, event, cpu);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

static bool is_refusal(int error)
{
	return error == EACCES || error == EPERM;
}

/* On a hybrid CPU, only some of the cores may have an event. */
static int try_on_cpus(const struct qc_event_list *list, unsigned int event)
{
	int cpus = (int)sysconf(_SC_NPROCESSORS_CONF), cpu;
	int error = try_event(list, event, sched_getcpu());

	for (cpu = 0; error == ENOENT && cpu < cpus; cpu++)
		if (!try_event(list, event, cpu))
			return 0;
	return error;
}

static int try_in_thread(struct qc_event_list *list, unsigned int event)
{
	int error = try_event(list, event, -1);

	if (!is_refusal(error) || list->user_only)
		return error;
	list->user_only = true;
	return try_event(list, event, -1);
}

static void explain(struct qc_event *event, const struct perf_event_attr *attr, int error)
{
	bool hardware = attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT;

	event->state = QC_EVENT_UNSUPPORTED;
	if (!qc_file_exists(PARANOID))
		event->why = "this kernel has no perf events; it needs CONFIG_PERF_EVENTS";
	else if (hardware && !has_pmu())
		event->why =
			"this machine has no hardware counters; in a virtual one, ask the host for a virtual PMU";
	else if (error && error != ENOENT && error != EOPNOTSUPP)
		event->why = qc_intern("the kernel refuses it (%s); try it with perf stat",
				       strerror(error));
	else if (error)
		event->why =
			"the kernel has no such event for this CPU; give libpfm4's name for one";
}

static int no_rights(enum qc_event_target target, struct qc_error *err)
{
	char level[16];

	qc_file_read(PARANOID, level, sizeof(level));
	if (!geteuid())
		return qc_cannot(
			err,
			"even root may not count events here; in a container, allow perf_event_open and CAP_PERFMON");
	if (target == QC_COUNT_CPUS)
		return qc_cannot(
			err,
			"counting the kernel's events needs CAP_PERFMON and CAP_BPF; run it with sudo");
	return qc_cannot(
		err,
		"counting events is not allowed, with kernel.perf_event_paranoid at %s; run it with sudo, or set that to 2",
		level);
}

int qc_event_list_probe(struct qc_event_list *list, enum qc_event_target target,
			struct qc_error *err)
{
	unsigned int i;

	for (i = 0; i < list->events.count; i++) {
		struct qc_event *event = &list->events.event[i];
		int error;

		if (event->state != QC_EVENT_COUNTED) {
			explain(event, &list->attr[i], 0);
			continue;
		}
		error = target == QC_COUNT_CPUS ? try_on_cpus(list, i) : try_in_thread(list, i);
		if (is_refusal(error))
			return no_rights(target, err);
		if (error)
			explain(event, &list->attr[i], error);
	}
	return 0;
}

void qc_events_start(struct qc_events *events, const struct qc_event_list *list, const char *covers)
{
	*events = list->events;
	events->covers = covers;
}

int qc_events_add_totals(struct qc_events *events, unsigned int queue,
			 const struct qc_event_totals *totals)
{
	struct qc_event_queue *to;
	unsigned int i;

	if (!totals->packets)
		return 0;
	to = qc_events_queue(events, queue);
	if (!to)
		return -1;
	to->packets += totals->packets;
	for (i = 0; i < events->count; i++) {
		to->of[i].count += totals->of[i].count;
		to->of[i].packets += totals->of[i].packets;
	}
	return 0;
}

static bool had_counter(const struct qc_events *events, unsigned int event)
{
	unsigned int i;

	for (i = 0; i < events->nr_queues; i++)
		if (events->queue[i].of[event].packets)
			return true;
	return false;
}

/* Some hypervisors offer counters that never move, and 0 misses would be a lie. */
void qc_events_find_stuck(struct qc_events *events, u64 moved)
{
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		struct qc_event *event = &events->event[i];

		if (moved >> i & 1 || !had_counter(events, i))
			continue;
		event->state = QC_EVENT_STUCK;
		event->why =
			"it has not moved, in the polls or outside them; qcycles check tests whether it can";
	}
}

void qc_events_not_counted(struct qc_events *events, const char *why)
{
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		if (events->event[i].state != QC_EVENT_COUNTED)
			continue;
		events->event[i].state = QC_EVENT_NOT_COUNTED;
		events->event[i].why = why;
	}
}
