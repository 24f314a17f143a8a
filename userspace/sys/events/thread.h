/* SPDX-License-Identifier: GPL-2.0 */
/* Counting one thread's events. All of these are for that thread to call. */
#ifndef QC_SYS_EVENTS_THREAD_H
#define QC_SYS_EVENTS_THREAD_H

#include "sys/events/list.h"

struct qc_thread_events {
	unsigned int count;
	int fd[QC_MAX_EVENTS];
	struct perf_event_mmap_page *page[QC_MAX_EVENTS];
	struct qc_meter meter;
};

/* @list has been probed. An event that does not open is always QC_UNREAD. */
void qc_thread_events_open(struct qc_thread_events *thread, const struct qc_event_list *list);
void qc_thread_events_close(struct qc_thread_events *thread);

/* Into @thread->meter's begin or end. */
void qc_thread_events_read(const struct qc_thread_events *thread,
			   struct qc_event_reading *readings);

/* Measures what a span's two readings add to it. The meter's own are kept. */
void qc_thread_events_dry_run(struct qc_thread_events *thread);

/*
 * Reads a hardware counter without a system call, as perf_event_open(2)
 * describes. False if @page does not allow it. Tests replace @rdpmc.
 */
bool qc_event_read_page(const volatile struct perf_event_mmap_page *page, u64 (*rdpmc)(u32 counter),
			struct qc_event_reading *reading);

#endif /* QC_SYS_EVENTS_THREAD_H */
