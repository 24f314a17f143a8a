/* SPDX-License-Identifier: GPL-2.0 */
/* What waits.bpf.c tells the tool. */
#ifndef QC_CMD_PROFILE_WAITS_TIMESLICE_H
#define QC_CMD_PROFILE_WAITS_TIMESLICE_H

#include <linux/types.h>

#define QC_WAIT_FRAMES 32
#define QC_WAIT_THREADS 8192
#define QC_COMM_SIZE 16

/* The waker is a worker of a workqueue, unless an interrupt came over it. */
#define QC_WAKER_WORKER 1

/**
 * struct qc_timeslice - a thread's timeslice on a CPU, and the time until its next
 * @began_ns: when it got the CPU, or 0 before its first timeslice
 * @left_ns: when it left, or 0 while it runs
 * @woken_ns: when it was last woken
 * @back_ns: when it got a CPU again, or 0
 * @asleep: it left to sleep, and was not preempted
 * @after_idle: the CPU that it got had nothing else to do
 * @waker_flags: QC_WAKER_WORKER
 * @unused: padding
 * @thread: its name
 * @waker: the thread that was running where it was woken
 * @frame: its kernel call chain when it left, from the innermost, up to a 0
 * @waker_frame: the same for the waker
 */
struct qc_timeslice {
	__u64 began_ns;
	__u64 left_ns;
	__u64 woken_ns;
	__u64 back_ns;
	__u16 asleep;
	__u16 after_idle;
	__u16 waker_flags;
	__u16 unused;
	char thread[QC_COMM_SIZE];
	char waker[QC_COMM_SIZE];
	__u64 frame[QC_WAIT_FRAMES];
	__u64 waker_frame[QC_WAIT_FRAMES];
};

#endif /* QC_CMD_PROFILE_WAITS_TIMESLICE_H */
