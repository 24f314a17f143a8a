// SPDX-License-Identifier: GPL-2.0
/* The table of rules, and the words that they share. */
#include <math.h>

#include "diagnosis/rules.h"

enum {
	PORT = 1 << 0,
	MACHINE = 1 << 1,
};

/* A rule may look at what those above it found. The rank is in finding.h. */
static const struct {
	enum qc_finding_id id;
	unsigned int about;
	void (*apply)(struct qc_case *c);
} rules[] = {
	{ QC_FIND_COUNTER_ARTEFACT, PORT, qc_rule_counter_artefact },
	{ QC_FIND_ALLOC_FAILED, PORT, qc_rule_alloc_failed },
	{ QC_FIND_ALLOC_FAILED, MACHINE, qc_rule_mbufs_denied },
	{ QC_FIND_PLATFORM_LIMIT, PORT, qc_rule_allowance },
	{ QC_FIND_QUEUE_STALLED, PORT, qc_rule_queue_stalled },
	{ QC_FIND_RING_FULL, PORT, qc_rule_ring_full },
	{ QC_FIND_NIC_BUFFER_FULL, PORT, qc_rule_nic_buffer_full },
	{ QC_FIND_WIRE_ERRORS, PORT, qc_rule_wire_errors },
	{ QC_FIND_NIC_DROPS, PORT, qc_rule_nic_drops },
	{ QC_FIND_PAUSE_FRAMES, PORT, qc_rule_pause_frames },
	{ QC_FIND_BACKLOG_FULL, MACHINE, qc_rule_backlog_full },
	{ QC_FIND_SOCKET_FULL, PORT | MACHINE, qc_rule_socket_full },
	{ QC_FIND_STACK_DROPS, PORT, qc_rule_stack_drops },
	{ QC_FIND_EXTRA_TAP, PORT, qc_rule_extra_tap },
	{ QC_FIND_SINGLE_QUEUE, PORT, qc_rule_single_queue },
	{ QC_FIND_IRQ_IMBALANCE, PORT, qc_rule_irq_imbalance },
	{ QC_FIND_QUEUE_IMBALANCE, PORT, qc_rule_queue_imbalance },
	{ QC_FIND_IRQ_IMBALANCE, MACHINE, qc_rule_one_cpu },
	{ QC_FIND_HASH_FIELDS, PORT, qc_rule_hash_fields },
	{ QC_FIND_FLOW_STEERING, PORT, qc_rule_flow_steering },
	{ QC_FIND_SHARED_STATE, PORT, qc_rule_shared_state },
	{ QC_FIND_SLOW_HANDLER, PORT, qc_rule_slow_handler },
	{ QC_FIND_SOFTIRQ_SATURATED, PORT | MACHINE, qc_rule_saturated },
	{ QC_FIND_SMALL_BATCHES, PORT, qc_rule_small_batches },
	{ QC_FIND_BUDGET_SQUEEZED, MACHINE, qc_rule_budget_squeezed },
	{ QC_FIND_PCIE_LIMIT, PORT, qc_rule_pcie_limit },
	{ QC_FIND_CACHE_BOUND, PORT, qc_rule_cache_bound },
	{ QC_FIND_CACHE_BOUND, MACHINE, qc_rule_perf_stat },
	{ QC_FIND_NUMA_REMOTE, PORT, qc_rule_numa_remote },
	{ QC_FIND_IOMMU_COST, PORT, qc_rule_iommu_cost },
	{ QC_FIND_POWER_SAVING, PORT, qc_rule_power_saving },
	{ QC_FIND_PLATFORM_LIMIT, PORT, qc_rule_steal },
};

void qc_apply_rules(struct qc_case *c)
{
	unsigned int about = (c->of_port ? PORT : 0) | (c->of_machine ? MACHINE : 0);
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(rules); i++) {
		c->id = rules[i].id;
		if (rules[i].about & about)
			rules[i].apply(c);
	}
	qc_tell_missing(c);
}

struct qc_finding *qc_report(const struct qc_case *c, enum qc_certainty certainty)
{
	return qc_findings_add(c->findings, c->id, certainty, c->sum->port.name);
}

struct qc_finding *qc_found(const struct qc_case *c, enum qc_finding_id id, bool anywhere)
{
	struct qc_finding *finding = c->findings->finding;

	for (; finding < c->findings->finding + c->findings->count; finding++)
		if (finding->id == id && (anywhere || !strcmp(finding->port, c->sum->port.name)))
			return finding;
	return NULL;
}

const char *qc_count_verb(const struct qc_case *c)
{
	return qc_is_totals(c) ? "is" : "rose by";
}

static void tell_time(struct qc_finding *finding, const struct qc_case *c)
{
	if (qc_is_totals(c))
		qc_finding_evidence(finding, " since the counters started.");
	else if (c->seconds > 0)
		qc_finding_evidence(finding, " in %.*f s.", c->pasted && c->seconds >= 1 ? 0 : 1,
				    c->seconds);
	else
		qc_finding_evidence(finding, " between the readings.");
}

void qc_tell_lines(struct qc_finding *finding, const struct qc_case *c, enum qc_place place,
		   enum qc_loss_kind kind)
{
	const char *joint = *finding->evidence ? " " : "";
	const struct qc_loss *loss;
	bool told = false;

	qc_for_each_loss(loss, &c->ledger) {
		if (loss->place != place || loss->kind != kind || !loss->n.n)
			continue;
		qc_finding_evidence(finding, "%s%s %s %s%" PRIu64, joint, loss->name,
				    qc_count_verb(c), loss->at_least ? "at least " : "", loss->n.n);
		joint = " and ";
		told = true;
	}
	if (told)
		tell_time(finding, c);
}

static void tell_share(struct qc_finding *finding, const struct qc_case *c, u64 lost)
{
	u64 offered = c->received.n + qc_ledger_totals(&c->ledger).unreceived;
	double percent = 100.0 * (double)lost / (double)(offered ?: 1);

	/* A count of 32 bits may have wrapped any number of times. */
	if (!c->received.measured || lost > offered)
		return;
	if (percent < 0.001)
		qc_finding_evidence(finding, " That is under 0.001%%");
	else
		qc_finding_evidence(finding, " That is %.3g%%", percent);
	qc_finding_evidence(finding, " of the %" PRIu64 " packets that arrived.", offered);
}

struct qc_finding *qc_report_loss(const struct qc_case *c, enum qc_certainty certainty,
				  enum qc_place place)
{
	u64 lost = qc_lost_at(c, place);
	struct qc_finding *finding = qc_findings_add_loss(c->findings, c->id, certainty,
							  c->sum->port.name, lost);

	qc_tell_lines(finding, c, place, QC_LOST);
	if (lost && place <= QC_AT_DRIVER)
		tell_share(finding, c, lost);
	return finding;
}

bool qc_matters(const struct qc_case *c, double busy)
{
	if (c->sum->path == QC_PATH_DPDK && c->queues < 2)
		return false;
	/* One interrupt may stand for many packets. */
	if (c->pasted)
		return c->weight >= QC_ENOUGH_PACKETS / 10.0 &&
		       fmax(c->weight, (double)c->received.n) >=
			       (qc_is_totals(c) ? QC_ENOUGH_IN_TEXT : QC_ENOUGH_PACKETS);
	return c->received.n >= QC_ENOUGH_PACKETS && qc_pressed(c, busy);
}

u64 qc_count_cpus(const struct qc_case *c)
{
	return qc_fact(c, QC_FACT_CPUS).n ?: c->cpus ? c->cpus->count : 0;
}

const struct qc_load *qc_heaviest(const struct qc_case *c)
{
	const struct qc_load *load, *top = c->load;

	for (load = c->load; load < c->load + c->nr_loads; load++)
		if (load->weight > top->weight)
			top = load;
	return top;
}

void qc_tell_busy(struct qc_finding *finding, const struct qc_case *c)
{
	if (c->busy.measured && c->busy_cpu.measured)
		qc_finding_evidence(finding, " CPU %" PRIu64 " spent %.0f%% of the time receiving.",
				    c->busy_cpu.n, c->busy.x);
}
