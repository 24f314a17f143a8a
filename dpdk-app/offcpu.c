// SPDX-License-Identifier: GPL-2.0
#include <qcycles/tsc.h>

#include "offcpu.h"

/* The TSC's rate is measured over at least this long, from timestamps this close. */
#define RATE_SPAN (100 * QC_MSEC)
#define RATE_JITTER_TICKS 8192

/* The two clocks' difference varies by less, and a task switch takes more. */
#define LEAST_SWITCH_TICKS 1024

/* The thread's clock first: the return from that call may well preempt us. */
static void read_thread_clock(struct offcpu *offcpu)
{
	offcpu->thread_ns = qc_read_clock(CLOCK_THREAD_CPUTIME_ID);
	offcpu->wall_ns = qc_read_clock(CLOCK_MONOTONIC_RAW);
}

/* DPDK rounds the rate, and 0.2% of a time slice would pay for many packets. */
static void measure_rate(struct offcpu *offcpu)
{
	u64 tsc = qc_tsc(), ns = qc_now();

	if (qc_tsc() - tsc > RATE_JITTER_TICKS)
		return;
	if (!offcpu->origin_ns) {
		offcpu->origin_tsc = tsc;
		offcpu->origin_ns = ns;
	} else if (ns - offcpu->origin_ns >= RATE_SPAN) {
		offcpu->ticks_per_ns = (double)(tsc - offcpu->origin_tsc) /
				       (double)(ns - offcpu->origin_ns);
	}
}

static u64 ticks_of(const struct offcpu *offcpu, u64 ns)
{
	return (u64)((double)ns * offcpu->ticks_per_ns);
}

void offcpu_init(struct offcpu *offcpu, const struct qc_own_clock *clock, u64 tsc_hz)
{
	static const struct qc_own_clock still;

	*offcpu = (struct offcpu){
		.clock = clock ?: &still,
		.has_bpf = clock,
		.ticks_per_ns = (double)tsc_hz / QC_SEC,
	};
	measure_rate(offcpu);
	read_thread_clock(offcpu);
	offcpu_begin(offcpu);
}

/* The clock is written only while the thread is away, so never half-way. */
static struct offcpu_reading offcpu_read(const struct offcpu *offcpu)
{
	struct offcpu_reading now;

	do {
		now.sequence = offcpu->clock->sequence;
		now.away_ns = offcpu->clock->away_ns;
		now.tsc = qc_tsc();
	} while (now.sequence != offcpu->clock->sequence);
	return now;
}

struct absence offcpu_since(const struct offcpu *offcpu, const struct offcpu_reading *first)
{
	struct offcpu_reading now = offcpu_read(offcpu);
	u64 ticks = ticks_of(offcpu, now.away_ns - first->away_ns);

	return (struct absence){
		.end = now.tsc,
		.ticks = ticks,
		.timed = ticks,
		.times = (now.sequence - first->sequence) / QC_OWN_STEPS,
	};
}

/* By the thread's CPU time, up to the timestamp @end. */
static u64 unscheduled_ticks(struct offcpu *offcpu, u64 end)
{
	u64 wall_ns = offcpu->wall_ns, thread_ns = offcpu->thread_ns, ns;

	read_thread_clock(offcpu);
	ns = qc_sub(offcpu->wall_ns - wall_ns, offcpu->thread_ns - thread_ns);

	/* Any of the time since @end may be part of it, or the clocks' jitter. */
	return qc_sub(ticks_of(offcpu, ns), qc_tsc() - end);
}

struct absence offcpu_end(struct offcpu *offcpu, u64 end)
{
	struct absence absence = { .end = end };
	u64 unscheduled;

	if (offcpu_interrupted(offcpu))
		absence = offcpu_since(offcpu, &offcpu->last);
	measure_rate(offcpu);
	unscheduled = unscheduled_ticks(offcpu, absence.end);
	if (unscheduled > absence.ticks)
		absence.ticks = unscheduled;
	if (!offcpu->has_bpf)
		absence.times = unscheduled >= LEAST_SWITCH_TICKS;
	return absence;
}

u64 offcpu_begin(struct offcpu *offcpu)
{
	offcpu->last = offcpu_read(offcpu);
	return offcpu->last.tsc;
}
