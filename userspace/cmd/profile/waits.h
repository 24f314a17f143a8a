/* SPDX-License-Identifier: GPL-2.0 */
/* A profile of waits: where a command's threads were when they had no CPU. */
#ifndef QC_CMD_PROFILE_WAITS_H
#define QC_CMD_PROFILE_WAITS_H

#include "cmd/profile/run.h"

enum qc_wait_kind {
	QC_WAIT_RUNNING, /* no wait: the rest of a thread's time */
	QC_WAIT_WAKE_UP, /* from being woken until it ran, on a CPU that was idle */
	QC_WAIT_RUN_QUEUE, /* ready to run, behind another thread */
	QC_WAIT_SOCKET,
	QC_WAIT_WORKQUEUE,
	QC_WAIT_TIMER,
	QC_WAIT_POLL,
	QC_WAIT_LOCK,
	QC_WAIT_PIPE,
	QC_WAIT_DISK,
	QC_WAIT_CHILD,
	QC_WAIT_OTHER,
	QC_NR_WAIT_KINDS,
};

extern const char *const qc_wait_kind_names[QC_NR_WAIT_KINDS];

/* What can end a wait, besides a thread. */
#define QC_BY_TICK "timer tick"
#define QC_BY_HRTIMER "hrtimer"

/**
 * struct qc_wait_place - the waits that are alike
 * @thread: the name of the threads that waited
 * @kind: for what
 * @function: the kernel function that slept, or ""
 * @call: the system call that it was in, or ""
 * @ended_by: what woke the thread, or ""
 * @count: how many waits
 * @total_ns: their sum
 * @median_ns: within 3.2%
 * @max_ns: the longest
 * @tick_count: those that the tick ended, or that were one or two ticks long
 * @tick_ns: their sum
 * @percent: of the time of the threads of that name
 * @at_tick: enough of the waits look like the tick's doing
 */
struct qc_wait_place {
	char thread[QC_NAME_SIZE];
	enum qc_wait_kind kind;
	char function[QC_NAME_SIZE];
	char call[QC_NAME_SIZE];
	char ended_by[QC_NAME_SIZE];
	u64 count;
	u64 total_ns;
	u64 median_ns;
	u64 max_ns;
	u64 tick_count;
	u64 tick_ns;
	struct qc_figure percent;
	bool at_tick;
};

/* A zeroed one may be freed. The chains' weights are nanoseconds. */
struct qc_waits {
	struct qc_profile_run run;
	u64 tick_ns;
	QC_DECLARE_ARRAY(struct qc_wait_place, place, count); /* longest first */
};

/* Works out what follows from the sums, and sorts the places. */
void qc_waits_finish(struct qc_waits *waits);

/* Whether one wait looks like the tick's doing. */
bool qc_wait_fits_tick(u64 ns, u64 tick_ns, bool ended_by_tick);

u64 qc_waits_of_kind(const struct qc_waits *waits, enum qc_wait_kind kind);

void qc_waits_free(struct qc_waits *waits);

json_t *qc_waits_json(const struct qc_waits *waits);
void qc_get_waits(struct qc_waits *waits, const json_t *json, const char **bad);

#endif /* QC_CMD_PROFILE_WAITS_H */
