// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "record/snapshot.h"

static struct qc_value fact_at(const struct qc_facts *facts, size_t width, unsigned int row,
			       unsigned int column)
{
	if (row >= facts->count)
		return qc_no_value(NULL);
	return facts->value[row * width + column];
}

struct qc_value qc_queue_fact(const struct qc_platform *platform, unsigned int queue,
			      enum qc_queue_fact fact)
{
	return fact_at(&platform->queues, QC_NR_QUEUE_FACTS, queue, fact);
}

struct qc_value qc_cpu_fact(const struct qc_platform *platform, unsigned int cpu,
			    enum qc_cpu_fact fact)
{
	return fact_at(&platform->cpus, QC_NR_CPU_FACTS, cpu, fact);
}

static struct qc_value *get_row(struct qc_facts *facts, size_t width, u64 row)
{
	struct qc_array rows = QC_ARRAY_OF(facts, value, count);

	rows.size *= width;
	return qc_array_reach_(rows, row);
}

struct qc_value *qc_platform_queue(struct qc_platform *platform, u64 queue)
{
	if (queue >= QC_MAX_QUEUES)
		return NULL;
	return get_row(&platform->queues, QC_NR_QUEUE_FACTS, queue);
}

struct qc_value *qc_platform_cpu(struct qc_platform *platform, u64 cpu)
{
	if (cpu >= QC_MAX_CPUS)
		return NULL;
	return get_row(&platform->cpus, QC_NR_CPU_FACTS, cpu);
}

void qc_platform_free(struct qc_platform *platform)
{
	free(platform->queues.value);
	free(platform->cpus.value);
	memset(platform, 0, sizeof(*platform));
}

/* A sum that lacks a step would give a wrong rate, so it stays not measured. */
static void add_counter(struct qc_value *sum, bool fresh, struct qc_value first,
			struct qc_value last)
{
	if (!fresh && !sum->measured)
		*sum = qc_no_value(sum->why ?: "it was not read all the time");
	else if (!first.measured || !last.measured)
		*sum = last.measured ? first : last;
	else if (last.n < first.n)
		*sum = qc_no_value("the counter was reset");
	else
		*sum = qc_value(sum->n + last.n - first.n);
}

static void add_queue(struct qc_value *sum, bool fresh, unsigned int queue,
		      const struct qc_platform *first, const struct qc_platform *last)
{
	struct qc_value cpu = qc_queue_fact(first, queue, QC_QUEUE_IRQ_CPU);
	struct qc_value irq = qc_queue_fact(first, queue, QC_QUEUE_IRQ);
	unsigned int i;

	for (i = 0; i < QC_QUEUE_INTERRUPTS; i++)
		sum[i] = qc_queue_fact(last, queue, i);
	add_counter(&sum[QC_QUEUE_INTERRUPTS], fresh,
		    qc_queue_fact(first, queue, QC_QUEUE_INTERRUPTS),
		    qc_queue_fact(last, queue, QC_QUEUE_INTERRUPTS));
	if (irq.n != sum[QC_QUEUE_IRQ].n)
		sum[QC_QUEUE_INTERRUPTS] = qc_no_value("the queue got another interrupt");
	if (cpu.measured && sum[QC_QUEUE_IRQ_CPU].measured)
		sum[QC_QUEUE_IRQ_MOVES] =
			qc_value(sum[QC_QUEUE_IRQ_MOVES].n + (cpu.n != sum[QC_QUEUE_IRQ_CPU].n));
}

static void add_cpu(struct qc_value *sum, bool fresh, unsigned int cpu,
		    const struct qc_platform *first, const struct qc_platform *last)
{
	unsigned int i;

	for (i = 0; i < QC_CPU_STEAL_MS; i++)
		sum[i] = qc_cpu_fact(last, cpu, i);
	for (; i < QC_NR_CPU_FACTS; i++)
		add_counter(&sum[i], fresh, qc_cpu_fact(first, cpu, i), qc_cpu_fact(last, cpu, i));
}

int qc_platform_add(struct qc_platform *sum, const struct qc_snapshot *first,
		    const struct qc_snapshot *last)
{
	const struct qc_platform *then = &first->platform;
	const struct qc_platform *now = &last->platform;
	bool fresh = !sum->measured;
	unsigned int i;

	if (fresh && (!then->measured || !now->measured))
		return 0;
	if ((now->queues.count && !qc_platform_queue(sum, now->queues.count - 1)) ||
	    (now->cpus.count && !qc_platform_cpu(sum, now->cpus.count - 1)))
		return -1;
	sum->measured = true;
	memcpy(sum->fact, now->fact, sizeof(sum->fact));
	memcpy(sum->governor, now->governor, sizeof(sum->governor));
	for (i = 0; i < sum->queues.count; i++)
		add_queue(qc_platform_queue(sum, i), fresh, i, then, now);
	for (i = 0; i < sum->cpus.count; i++)
		add_cpu(qc_platform_cpu(sum, i), fresh, i, then, now);
	return 0;
}
