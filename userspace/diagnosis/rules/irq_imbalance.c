// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diagnosis/rules.h"

/* Of the busiest queue's load. Below it, a queue is as good as idle. */
#define ACTIVE_SHARE 0.05

#define MAX_PINNED 4

static bool is_active(const struct qc_load *load, const struct qc_load *top)
{
	return load->weight > 0 && load->weight >= ACTIVE_SHARE * top->weight;
}

/* The CPU whose active queues, of which it has several, carry most. */
struct crowd {
	u64 cpu;
	unsigned int queues;
	double weight;
	unsigned int active; /* on all CPUs */
};

static struct crowd find_crowd(const struct qc_case *c)
{
	const struct qc_load *a, *b, *end = c->load + c->nr_loads;
	const struct qc_load *top = qc_heaviest(c);
	struct crowd most = {};
	unsigned int active = 0;

	for (a = c->load; a < end; a++) {
		struct crowd one = { .cpu = a->cpu.n };

		active += is_active(a, top);
		for (b = a; b < end && a->cpu.measured; b++) {
			if (b->cpu.measured && b->cpu.n == one.cpu && is_active(b, top)) {
				one.queues++;
				one.weight += b->weight;
			}
		}
		if (one.queues > 1 && one.weight > most.weight)
			most = one;
	}
	most.active = active;
	return most;
}

static bool has_queue(const struct qc_case *c, u64 cpu)
{
	unsigned int i;

	for (i = 0; i < c->nr_loads; i++)
		if (c->load[i].cpu.measured && c->load[i].cpu.n == cpu && c->load[i].weight > 0)
			return true;
	return false;
}

/* One that is online, on the NIC's node, and has no queue yet. */
static bool is_free(const struct qc_case *c, unsigned int cpu)
{
	struct qc_value node = qc_cpu_fact(&c->sum->platform, cpu, QC_CPU_NODE);
	struct qc_value home = qc_fact(c, QC_FACT_NIC_NODE);

	if (!c->pasted && c->cpus->count && !qc_cpus_find(c->cpus, cpu))
		return false;
	return !has_queue(c, cpu) && !(node.measured && home.measured && node.n != home.n);
}

static void advise_pinning(struct qc_finding *finding, const struct qc_case *c, u64 crowded)
{
	unsigned int i, cpu = 0, seen = 0, pinned = 0;

	qc_finding_fix(
		finding,
		"Give each queue's interrupt a CPU of its own, and keep irqbalance from moving it");
	for (i = 0; i < c->nr_loads && pinned < MAX_PINNED; i++) {
		const struct qc_load *load = &c->load[i];
		struct qc_value irq = qc_queue_fact(&c->sum->platform, load->index, QC_QUEUE_IRQ);

		if (load->cpu.n != crowded || !load->cpu.measured || load->weight <= 0 ||
		    !irq.measured || !seen++)
			continue;
		while (cpu < qc_count_cpus(c) && !is_free(c, cpu))
			cpu++;
		if (cpu < qc_count_cpus(c))
			qc_finding_fix(finding,
				       "%s echo %u > /proc/irq/%" PRIu64 "/smp_affinity_list",
				       pinned++ ? ";" : ", as in:", cpu++, irq.n);
	}
	if (!pinned)
		qc_finding_fix(
			finding,
			". Write its number to /proc/irq/N/smp_affinity_list, with N from: grep %s /proc/interrupts",
			c->port);
}

static void check_port(const struct qc_case *c)
{
	struct crowd crowd = find_crowd(c);
	double room = fmin(crowd.active, (double)qc_count_cpus(c));
	struct qc_finding *finding;

	if (!crowd.queues || room < 2 || !qc_matters(c, 0) ||
	    crowd.weight < fmax(0.4, 1.8 / room) * c->weight)
		return;
	finding = qc_report(c, qc_is_totals(c) ? QC_LIKELY : QC_CERTAIN);
	qc_finding_evidence(finding,
			    "%u of the %u busy queues run on CPU %" PRIu64
			    ", which takes %.0f%% of the %s. The machine has %" PRIu64 " CPUs.",
			    crowd.queues, crowd.active, crowd.cpu, 100 * crowd.weight / c->weight,
			    qc_weighed_by(c), qc_count_cpus(c));
	qc_tell_busy(finding, c);
	if (qc_fact(c, QC_FACT_IRQBALANCE).n)
		qc_finding_evidence(finding, " irqbalance is running.");
	advise_pinning(finding, c, crowd.cpu);
}

/* In percent of the work of all @cpus. */
static double too_much_for_one(unsigned int cpus)
{
	if (cpus == 2)
		return 95;
	return cpus < 8 ? 80 : 65;
}

/* A table by CPU shows the effect. Only the port's own counters show the cause. */
static void check_machine(const struct qc_case *c)
{
	const struct qc_spread *spread = c->pasted ? &c->pasted->spread : NULL;
	bool timed = c->busy.measured;
	struct qc_finding *finding;
	double share;

	if (!spread || spread->cpus < 2 || qc_found_anywhere(c, "irq-imbalance") ||
	    qc_found_anywhere(c, "single-queue") || qc_found_anywhere(c, "queue-imbalance") ||
	    (timed ? c->busy.x < QC_LOADED : spread->total < QC_ENOUGH_IN_TEXT))
		return;
	share = 100 * (double)spread->top / (double)spread->total;
	if (share < too_much_for_one(spread->cpus))
		return;
	finding = qc_report(c, timed ? QC_LIKELY : QC_POSSIBLE);
	qc_finding_evidence(
		finding,
		"%s %u has %.0f%% of the %s, among %u CPUs. The queues may share it, or there may be one queue or one large flow.",
		spread->cpu_guessed ? "The CPU in row" : "CPU", spread->cpu, share, spread->of,
		spread->cpus);
	qc_finding_fix(
		finding,
		"To tell which: cat /proc/interrupts; ethtool -S INTERFACE. If queues share it, give each a CPU of its own in /proc/irq/N/smp_affinity_list");
}

static void check_sweep(const struct qc_case *c)
{
	const struct qc_figure *figure = c->last->figure;
	struct qc_finding *finding;

	if (c->sweep->axis != QC_AXIS_QUEUES || !figure[QC_STEP_CPUS].measured ||
	    figure[QC_STEP_CPUS].x >= fmin(figure[QC_STEP_QUEUES].x, c->sweep->cpus))
		return;
	finding = qc_report(c, QC_CERTAIN);
	qc_finding_evidence(finding, "%.0f busy queues run on %.0f of the %u CPUs, %s.",
			    figure[QC_STEP_QUEUES].x, figure[QC_STEP_CPUS].x, c->sweep->cpus,
			    qc_with(c, c->last));
	qc_finding_fix(
		finding,
		"Give each queue's interrupt a CPU of its own in /proc/irq/N/smp_affinity_list, and keep irqbalance from moving it. To find N: grep %s /proc/interrupts",
		c->port);
}

QC_RULE(irq_imbalance) = {
	.id = "irq-imbalance",
	.title = "queues share a CPU",
	.rank = QC_RANK_CAUSE + 50,
	.port = check_port,
	.machine = check_machine,
	.sweep = check_sweep,
};
