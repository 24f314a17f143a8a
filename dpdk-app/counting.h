/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --events on one lcore: reading its thread's counters around each poll. Only
 * that thread may call these.
 */
#ifndef DPDK_CAP_COUNTING_H
#define DPDK_CAP_COUNTING_H

#include "sys/events/thread.h"

struct poller;

/**
 * struct counting - one lcore's
 * @thread: its counters
 * @ticks: what the last reading took
 * @before: what the poll's first did
 * @away: QC_DELAY_AWAY at the start of the poll
 */
struct counting {
	struct qc_thread_events thread;
	u64 ticks;
	u64 before;
	u64 away;
};

/*
 * Both take the next poll's first timestamp, and return it moved on by the ticks
 * that they took, so that no packet is charged with them.
 */
u64 counting_begin(struct poller *poller, u64 timestamp);
u64 counting_end(struct poller *poller, unsigned int packets, u64 timestamp);

#endif /* DPDK_CAP_COUNTING_H */
