/* SPDX-License-Identifier: GPL-2.0 */
/* Time that a poll loop did not spend on its own work. Only DPDK reports it. */
#ifndef QC_RECORD_PARTS_DELAY_H
#define QC_RECORD_PARTS_DELAY_H

/* All are cycles, and only rise. */
enum qc_delay {
	QC_DELAY_AWAY, /* known to be another's, and in no poll's cycles */
	QC_DELAY_INTERRUPTS, /* the part of that which BPF timed */
	QC_DELAY_LATE, /* busy cycles above the usual, with no known cause */
	QC_DELAY_STALLS, /* empty polls' delays, with no known cause */
	QC_DELAY_ARRIVAL_STALLS, /* those of them during which packets came */
	QC_NR_DELAYS,
};

static inline const char *qc_delay_name(enum qc_delay delay)
{
	static const char *const names[QC_NR_DELAYS] = {
		[QC_DELAY_AWAY] = "away_cycles",
		[QC_DELAY_INTERRUPTS] = "interrupt_cycles",
		[QC_DELAY_LATE] = "late_cycles",
		[QC_DELAY_STALLS] = "stall_cycles",
		[QC_DELAY_ARRIVAL_STALLS] = "arrival_stall_cycles",
	};

	return names[delay];
}

#endif /* QC_RECORD_PARTS_DELAY_H */
