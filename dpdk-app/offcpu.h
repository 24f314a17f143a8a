/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Time for which a polling thread's CPU ran something else: another task, an
 * interrupt or a softirq. Packets arrive meanwhile, so the interrupted poll is
 * likely to be a busy one, and a few packets would pay for all of it.
 *
 * BPF sees all three. The thread's CPU time shows the first, and on some kernels
 * the others and a hypervisor's steal time. Only the thread may call these.
 */
#ifndef DPDK_CAP_OFFCPU_H
#define DPDK_CAP_OFFCPU_H

#include "sys/own_time.h"

/* BPF's clock, and the TSC at the same instant. */
struct offcpu_reading {
	u64 tsc;
	u64 sequence;
	u64 away_ns;
};

/**
 * struct offcpu - the clocks as they were last read
 * @clock: BPF's, or without it one that never moves
 * @has_bpf: which of the two
 * @last: of @clock
 * @wall_ns: when @thread_ns was read
 * @thread_ns: the thread's CPU time
 * @origin_tsc: with @origin_ns, where measuring the TSC's rate began
 * @origin_ns: on BPF's time base
 * @ticks_per_ns: that rate
 */
struct offcpu {
	const volatile struct qc_own_clock *clock;
	bool has_bpf;
	struct offcpu_reading last;
	u64 wall_ns;
	u64 thread_ns;
	u64 origin_tsc;
	u64 origin_ns;
	double ticks_per_ns;
};

/**
 * struct absence - what came in a stretch of the thread's time
 * @end: the timestamp at which the stretch ends
 * @ticks: how long the thread was away
 * @timed: the part of @ticks that BPF saw
 * @times: how often it left. The ways out and back are not in @ticks
 */
struct absence {
	u64 end;
	u64 ticks;
	u64 timed;
	u64 times;
};

/* @clock may be NULL. */
void offcpu_init(struct offcpu *offcpu, const struct qc_own_clock *clock, u64 tsc_hz);

/* Whether BPF saw the thread leave in the current stretch. */
static inline bool offcpu_interrupted(const struct offcpu *offcpu)
{
	return offcpu->clock->sequence != offcpu->last.sequence;
}

/* What BPF saw since @first. */
struct absence offcpu_since(const struct offcpu *offcpu, const struct offcpu_reading *first);

/*
 * Ends the current stretch at the timestamp @end. If BPF saw anything it ends now,
 * since that may have come after @end. This takes a system call.
 */
struct absence offcpu_end(struct offcpu *offcpu, u64 end);

/* Begins the next stretch, and returns its first timestamp. */
u64 offcpu_begin(struct offcpu *offcpu);

#endif /* DPDK_CAP_OFFCPU_H */
