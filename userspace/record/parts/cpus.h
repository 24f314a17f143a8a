/* SPDX-License-Identifier: GPL-2.0 */
/* How each CPU spent its time, by the kernel's own accounting. */
#ifndef QC_RECORD_PARTS_CPUS_H
#define QC_RECORD_PARTS_CPUS_H

#include "base/array.h"
#include "base/field.h"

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
	QC_DECLARE_ARRAY(struct qc_cpu_use, cpu, count);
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

extern const struct qc_field qc_cpu_fields[];

/* The line for "cpus" in the table of @owner. */
#define QC_CPUS_FIELD(owner, items)                                              \
	{                                                                        \
		"cpus", &qc_indexed_type, QC_ITEMS(owner, items), QC_OMIT_EMPTY, \
			.fields = qc_cpu_fields, .limit = QC_MAX_CPUS            \
	}

#endif /* QC_RECORD_PARTS_CPUS_H */
