// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/indexed.h"
#include "record/parts/cpus.h"

/* The kernel reports hundredths of a second. */
#define LEAST_MS 100

#define AT(member) QC_MEMBER(struct qc_cpu_use, member)

const struct qc_field qc_cpu_fields[] = {
	{ "cpu", &qc_uint_type, AT(index) },
	{ "total_ms", &qc_uint_type, AT(total_ms), QC_COUNTER },
	{ "busy_ms", &qc_uint_type, AT(busy_ms), QC_COUNTER },
	{ "softirq_ms", &qc_uint_type, AT(softirq_ms), QC_COUNTER },
	{ "steal_ms", &qc_uint_type, AT(steal_ms), QC_COUNTER | QC_OMIT_EMPTY },
	{},
};

struct qc_cpu_use *qc_cpus_find(const struct qc_cpus *cpus, unsigned int index)
{
	return qc_indexed_find(cpus->cpu, cpus->count, index);
}

struct qc_cpu_use *qc_cpus_get(struct qc_cpus *cpus, unsigned int index)
{
	return index < QC_MAX_CPUS ? qc_indexed_get(cpus, cpu, count, index) : NULL;
}

void qc_cpus_free(struct qc_cpus *cpus)
{
	free(cpus->cpu);
	*cpus = (struct qc_cpus){};
}

int qc_cpus_add(struct qc_cpus *sums, const struct qc_cpus *first, const struct qc_cpus *last)
{
	unsigned int i;

	for (i = 0; i < last->count; i++) {
		const struct qc_cpu_use *now = &last->cpu[i];
		const struct qc_cpu_use *then = qc_cpus_find(first, now->index);
		struct qc_cpu_use *sum;

		if (!then)
			continue;
		sum = qc_cpus_get(sums, now->index);
		if (!sum)
			return -1;
		qc_fields_add(sum, qc_cpu_fields, then, now);
	}
	return 0;
}

int qc_cpus_copy(struct qc_cpus *to, const struct qc_cpus *from)
{
	*to = *from;
	return qc_array_unshare(to, cpu, count);
}

static struct qc_figure percent(const struct qc_cpu_use *cpu, u64 ms)
{
	if (cpu->total_ms < LEAST_MS)
		return qc_no_figure("the kernel counts CPU use too coarsely for so short a time");
	return qc_figure(100 * (double)qc_clamp((s64)ms, cpu->total_ms) / (double)cpu->total_ms);
}

struct qc_figure qc_cpu_busy_percent(const struct qc_cpu_use *cpu)
{
	return cpu ? percent(cpu, cpu->busy_ms) : qc_no_figure(NULL);
}

struct qc_figure qc_cpu_softirq_percent(const struct qc_cpu_use *cpu)
{
	return cpu ? percent(cpu, cpu->softirq_ms) : qc_no_figure(NULL);
}
