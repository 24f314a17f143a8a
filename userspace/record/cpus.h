/* SPDX-License-Identifier: GPL-2.0 */
/* How each CPU spent its time, by the kernel's own accounting. */
#ifndef QC_RECORD_CPUS_H
#define QC_RECORD_CPUS_H

#include "base/json.h"
#include "base/value.h"

#define QC_MAX_CPUS 8192

/* Totals in a snapshot, and sums of differences in an interval or a row. */
struct qc_cpu_use {
	unsigned int index;
	u64 total_ms;
	u64 busy_ms; /* neither idle nor waiting for I/O */
	u64 softirq_ms; /* a part of @busy_ms */
	u64 steal_ms; /* another: the host ran something else */
};

/* The online CPUs, by index. Starts zeroed, which is not measured. */
struct qc_cpus {
	struct qc_cpu_use *cpu;
	unsigned int count;
};

/* Finds CPU @index or adds it. NULL for want of memory, or past QC_MAX_CPUS. */
struct qc_cpu_use *qc_cpus_get(struct qc_cpus *cpus, unsigned int index);
struct qc_cpu_use *qc_cpus_find(const struct qc_cpus *cpus, unsigned int index);
void qc_cpus_free(struct qc_cpus *cpus);

/* Adds what was spent between two readings. Both fail only for memory. */
int qc_cpus_add(struct qc_cpus *sum, const struct qc_cpus *first, const struct qc_cpus *last);
int qc_cpus_copy(struct qc_cpus *to, const struct qc_cpus *from);

/* Shares of the CPU's time. @cpu may be NULL, which is not measured. */
struct qc_figure qc_cpu_busy_percent(const struct qc_cpu_use *cpu);
struct qc_figure qc_cpu_softirq_percent(const struct qc_cpu_use *cpu);

/* To and from "cpus" in a snapshot's or a row's @json, which may lack it. */
void qc_cpus_put(json_t *json, const struct qc_cpus *cpus);
void qc_get_cpus(struct qc_cpus *cpus, const json_t *json, const char **bad);

#endif /* QC_RECORD_CPUS_H */
