/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timing a thread that can be preempted, block on a lock or change CPU.
 *
 * The scheduler adds to td_runtime at each switch, from the TSC of the CPU that
 * the thread ran on. Going by that leaves out the time of other threads, and
 * any offset between two CPUs' TSCs.
 */
#ifndef IF_BCE_QC_CLOCK_H
#define IF_BCE_QC_CLOCK_H

#include <qcycles/tsc.h>

struct bce_qc_timestamp {
	u64 tsc;
	u64 away;
};

/*
 * This CPU's TSC less the thread's run time: constant until the next switch.
 * statclock() moves both terms, so one between the reads forces a retry.
 */
static __always_inline u64 bce_qc_away(void)
{
	u64 ran, since;

	do {
		ran = atomic_load_64(&curthread->td_runtime);
		since = PCPU_GET(switchtime);
	} while (ran != atomic_load_64(&curthread->td_runtime));
	return since - ran;
}

static __always_inline struct bce_qc_timestamp bce_qc_now(void)
{
	struct bce_qc_timestamp now;

	do {
		now.away = bce_qc_away();
		now.tsc = qc_tsc();
	} while (qc_unlikely(now.away != bce_qc_away()));
	return now;
}

/* Ticks for which this thread ran between two of its timestamps. */
static __always_inline u64 bce_qc_ran(struct bce_qc_timestamp from, struct bce_qc_timestamp to)
{
	return qc_sub(to.tsc - to.away, from.tsc - from.away);
}

/* False under machdep.disable_tsc. Stay on one CPU meanwhile. */
static inline bool bce_qc_scheduler_uses_tsc(void)
{
	u64 before = qc_tsc_before();
	u64 now = cpu_ticks();

	return before <= now && now <= qc_tsc_after();
}

/* Whether timestamps can be compared across CPUs and across idle time. */
static inline bool bce_qc_tsc_is_steady(void)
{
#ifdef SMP
	if (smp_tsc)
		return tsc_is_invariant;
#endif
	return tsc_is_invariant && mp_ncpus == 1;
}

#endif /* IF_BCE_QC_CLOCK_H */
