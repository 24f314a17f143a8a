/* SPDX-License-Identifier: GPL-2.0 */
/* What --events asks for, and which of it this machine can count. */
#ifndef QC_SYS_EVENTS_LIST_H
#define QC_SYS_EVENTS_LIST_H

#include <linux/perf_event.h>

#include "record/parts/events.h"
#include "sys/events/meter.h"

/**
 * struct qc_event_list - the events, ready to be opened
 * @events: their names and states, and no queues
 * @attr: of each whose state is QC_EVENT_COUNTED
 * @pinned: an event keeps its counter, or gets none
 * @user_only: the kernel's share is left out, for want of the right to see it
 */
struct qc_event_list {
	struct qc_events events;
	struct perf_event_attr attr[QC_MAX_EVENTS];
	bool pinned;
	bool user_only;
};

/* Fails only for bad input. It opens nothing, and needs no rights. */
int qc_event_list_parse(struct qc_event_list *list, const char *text, struct qc_error *err);

enum qc_event_target {
	QC_COUNT_THREAD,
	QC_COUNT_CPUS,
};

/* Tries each event, and marks those that are unsupported. Fails for rights. */
int qc_event_list_probe(struct qc_event_list *list, enum qc_event_target target,
			struct qc_error *err);

/* On @cpu, or with -1 for the calling thread. A descriptor, or -1 and errno. */
int qc_event_open(const struct qc_event_list *list, unsigned int event, int cpu);

/*
 * Filling a snapshot's @events: start it, add each queue's totals, and end with
 * all their @moved ORed. Adding fails only for memory.
 */
void qc_events_start(struct qc_events *events, const struct qc_event_list *list,
		     const char *covers);
int qc_events_add_totals(struct qc_events *events, unsigned int queue,
			 const struct qc_event_totals *totals);
void qc_events_find_stuck(struct qc_events *events, u64 moved);

/* For a source that cannot count at all. Unsupported events stay that. */
void qc_events_not_counted(struct qc_events *events, const char *why);

#endif /* QC_SYS_EVENTS_LIST_H */
