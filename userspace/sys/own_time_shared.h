/* SPDX-License-Identifier: GPL-2.0 */
/* What own_time.bpf.c shares with the threads that it times. */
#ifndef QC_SYS_OWN_TIME_SHARED_H
#define QC_SYS_OWN_TIME_SHARED_H

#include <linux/types.h>

#define QC_OWN_CLOCKS 256

/* How far the sequence rises as the clock stops and starts again. */
#define QC_OWN_STEPS 4

/**
 * struct qc_own_clock - one thread's, on a cache line of its own
 * @sequence: odd while the next two are being written
 * @away_ns: how far it is behind CLOCK_MONOTONIC, as of its last start
 * @stopped_ns: when it stopped, or 0 while it runs
 * @depth: how many things are holding it, as interrupts nest in softirqs
 * @padding: unused
 */
struct qc_own_clock {
	__u64 sequence;
	__u64 away_ns;
	__u64 stopped_ns;
	__u64 depth;
	__u64 padding[4];
};

#endif /* QC_SYS_OWN_TIME_SHARED_H */
