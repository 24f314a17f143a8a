// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "record/codec.h"
#include "record/cpus.h"

/* The kernel reports hundredths of a second. */
#define LEAST_MS 100

/* Where CPU @index is, or belongs. */
static unsigned int position(const struct qc_cpus *cpus, unsigned int index)
{
	unsigned int at = index < cpus->count ? index : cpus->count;

	while (at && cpus->cpu[at - 1].index >= index)
		at--;
	return at;
}

struct qc_cpu_use *qc_cpus_find(const struct qc_cpus *cpus, unsigned int index)
{
	unsigned int at = position(cpus, index);

	if (at < cpus->count && cpus->cpu[at].index == index)
		return &cpus->cpu[at];
	return NULL;
}

struct qc_cpu_use *qc_cpus_get(struct qc_cpus *cpus, unsigned int index)
{
	struct qc_cpu_use *cpu = qc_cpus_find(cpus, index);
	unsigned int at = position(cpus, index);

	if (cpu || index >= QC_MAX_CPUS)
		return cpu;
	cpu = reallocarray(cpus->cpu, cpus->count + 1, sizeof(*cpu));
	if (!cpu)
		return NULL;
	cpus->cpu = cpu;
	memmove(cpu + at + 1, cpu + at, (cpus->count++ - at) * sizeof(*cpu));
	cpu[at] = (struct qc_cpu_use){ .index = index };
	return &cpu[at];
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
		sum->total_ms += qc_sub(now->total_ms, then->total_ms);
		sum->busy_ms += qc_sub(now->busy_ms, then->busy_ms);
		sum->softirq_ms += qc_sub(now->softirq_ms, then->softirq_ms);
		sum->steal_ms += qc_sub(now->steal_ms, then->steal_ms);
	}
	return 0;
}

int qc_cpus_copy(struct qc_cpus *to, const struct qc_cpus *from)
{
	*to = (struct qc_cpus){};
	if (!from->count)
		return 0;
	to->cpu = calloc(from->count, sizeof(*to->cpu));
	if (!to->cpu)
		return -1;
	memcpy(to->cpu, from->cpu, from->count * sizeof(*to->cpu));
	to->count = from->count;
	return 0;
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

void qc_cpus_put(json_t *json, const struct qc_cpus *cpus)
{
	const struct qc_cpu_use *cpu;
	json_t *array;

	if (!cpus->count)
		return;
	array = json_array();
	for (cpu = cpus->cpu; cpu < cpus->cpu + cpus->count; cpu++)
		qc_json_append(array, json_pack("{si,so,so,so,so}", "cpu", cpu->index, "total_ms",
						qc_json_u64(cpu->total_ms), "busy_ms",
						qc_json_u64(cpu->busy_ms), "softirq_ms",
						qc_json_u64(cpu->softirq_ms), "steal_ms",
						qc_json_u64(cpu->steal_ms)));
	qc_json_put(json, "cpus", array);
}

void qc_get_cpus(struct qc_cpus *cpus, const json_t *json, const char **bad)
{
	json_t *array = json_object_get(json, "cpus"), *one;
	size_t i;

	json_array_foreach(array, i, one) {
		u64 index = qc_json_get_u64(one, "cpu", bad);
		struct qc_cpu_use *cpu = NULL;

		if (index < QC_MAX_CPUS && !qc_cpus_find(cpus, index))
			cpu = qc_cpus_get(cpus, index);
		if (!cpu) {
			qc_json_refuse(bad, "cpus");
			return;
		}
		cpu->total_ms = qc_json_get_u64(one, "total_ms", bad);
		cpu->busy_ms = qc_json_get_u64(one, "busy_ms", bad);
		cpu->softirq_ms = qc_json_get_u64(one, "softirq_ms", bad);
		cpu->steal_ms = qc_get_value(one, "steal_ms", bad).n;
	}
}
