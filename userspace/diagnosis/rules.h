/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A rule reads a case, and reports a finding if the figures call for one. To add
 * one, give it an id in diagnosis/finding.h and a line in the table of rules.c.
 */
#ifndef QC_DIAGNOSIS_RULES_H
#define QC_DIAGNOSIS_RULES_H

#include <inttypes.h>

#include "diagnosis/diagnose.h"
#include "record/pasted.h"

/* With fewer, shares and means are noise. */
#define QC_ENOUGH_PACKETS 1000

/* Text seldom shows the load, so there the totals alone must be large. */
#define QC_ENOUGH_IN_TEXT 10000

/* Of a CPU's time, in percent. */
#define QC_WORKING 2
#define QC_LOADED 30
#define QC_SATURATED 85

/**
 * struct qc_load - one receive queue
 * @index: its number
 * @weight: its packets, or failing those its interrupts
 * @cpu: where it runs
 * @busy: percent of that CPU's time, in this queue's polls
 */
struct qc_load {
	unsigned int index;
	double weight;
	struct qc_value cpu;
	struct qc_figure busy;
};

/**
 * struct qc_case - what rules are given. The caller fills it as far as @cpus
 * @findings: where theirs go
 * @sum: differences over an interval, or totals if @pasted says so
 * @pasted: NULL unless it comes from text
 * @profile: or NULL
 * @of_port: the rules about a port apply
 * @of_machine: those about the whole machine do
 * @cpus: CPU use, which in text is apart from the port's counters
 * @ledger: @sum's, which a rule may correct
 * @figure: of all queues, as in a row
 * @port: for commands: its name, or a placeholder
 * @seconds: 0 if not known
 * @received: packets
 * @load: by queue
 * @nr_loads: how many
 * @weight: of all queues
 * @weighed_by: "packets" or "interrupts"
 * @queues: how many the port has, or 0 if that is not known
 * @busy: percent of its time that the busiest CPU spent receiving
 * @busy_cpu: that CPU
 * @id: of the rule that is running
 */
struct qc_case {
	struct qc_findings *findings;
	const struct qc_snapshot *sum;
	const struct qc_pasted *pasted;
	const struct qc_profile *profile;
	bool of_port;
	bool of_machine;
	const struct qc_cpus *cpus;

	struct qc_ledger ledger;
	struct qc_figure figure[QC_NR_FIGURES];
	const char *port;
	double seconds;
	struct qc_value received;
	struct qc_load *load;
	unsigned int nr_loads;
	double weight;
	const char *weighed_by;
	unsigned int queues;
	struct qc_figure busy;
	struct qc_value busy_cpu;
	enum qc_finding_id id;
};

/* Works out the rest of @c, which needs freeing even if memory runs out. */
int qc_case_prepare(struct qc_case *c);
void qc_case_free(struct qc_case *c);

/* Runs the table of rules, and says what the case leaves open. */
void qc_apply_rules(struct qc_case *c);
void qc_tell_missing(const struct qc_case *c);

/* The packets that the case shows to be lost, after the rules. */
struct qc_value qc_case_lost(const struct qc_case *c);

/* The running rule's finding, to be given its texts. */
struct qc_finding *qc_report(const struct qc_case *c, enum qc_certainty certainty);

/* The same, with evidence of the packets lost at @place. */
struct qc_finding *qc_report_loss(const struct qc_case *c, enum qc_certainty certainty,
				  enum qc_place place);

/* Adds a sentence on the lines of @kind at @place, if any is above 0. */
void qc_tell_lines(struct qc_finding *finding, const struct qc_case *c, enum qc_place place,
		   enum qc_loss_kind kind);

/* "rose by 8" or "is 8". */
const char *qc_count_verb(const struct qc_case *c);

/* What an earlier rule found on this port, or with @anywhere on any; or NULL. */
struct qc_finding *qc_found(const struct qc_case *c, enum qc_finding_id id, bool anywhere);

/* Whether there is enough traffic for its spread to matter, and loss or @busy. */
bool qc_matters(const struct qc_case *c, double busy);

/* 0 if that is not known. */
u64 qc_count_cpus(const struct qc_case *c);

/* The queue with most weight. Its weight is 0 if there is none. */
const struct qc_load *qc_heaviest(const struct qc_case *c);

/* Adds a sentence on the busiest CPU, if that is known. */
void qc_tell_busy(struct qc_finding *finding, const struct qc_case *c);

static inline u64 qc_lost_at(const struct qc_case *c, enum qc_place place)
{
	return qc_ledger_at(&c->ledger, place, QC_LOST).n;
}

/* Packets for which the NIC or its rings had no room. */
static inline u64 qc_overflowed(const struct qc_case *c)
{
	return qc_lost_at(c, QC_AT_NIC_BUFFER) + qc_lost_at(c, QC_AT_RING) +
	       qc_lost_at(c, QC_AT_NIC);
}

/* A set-up that could be better is worth a finding only where it hurts. */
static inline bool qc_pressed(const struct qc_case *c, double busy)
{
	return qc_overflowed(c) || c->busy.x >= busy;
}

static inline bool qc_is_totals(const struct qc_case *c)
{
	return c->pasted && c->pasted->totals;
}

static inline bool qc_is_freebsd(const struct qc_case *c)
{
	return c->pasted && c->pasted->freebsd;
}

static inline bool qc_is_driver(const struct qc_case *c, const char *driver)
{
	return !strcmp(c->sum->port.driver, driver);
}

static inline struct qc_value qc_fact(const struct qc_case *c, enum qc_fact fact)
{
	return c->sum->platform.fact[fact];
}

static inline struct qc_value qc_setting(const struct qc_case *c, enum qc_setting setting)
{
	return c->sum->port.setting[setting];
}

/* In two calls: Intel's drivers refuse a time beside adaptive-rx, and mlx5 ignores it. */
static inline const char *qc_coalescing_command(const struct qc_case *c, unsigned int usecs)
{
	const char *first = qc_setting(c, QC_SET_ADAPTIVE_RX).n ?
				    qc_intern("ethtool -C %s adaptive-rx off; ", c->port) :
				    "";

	return qc_intern("%sethtool -C %s rx-usecs %u", first, c->port, usecs);
}

static inline bool qc_is_off(struct qc_value value)
{
	return value.measured && !value.n;
}

/* rules_nic.c */
void qc_rule_counter_artefact(struct qc_case *c);
void qc_rule_alloc_failed(struct qc_case *c);
void qc_rule_mbufs_denied(struct qc_case *c);
void qc_rule_allowance(struct qc_case *c);
void qc_rule_wire_errors(struct qc_case *c);
void qc_rule_nic_drops(struct qc_case *c);
void qc_rule_pause_frames(struct qc_case *c);

/* rules_ring.c */
void qc_rule_queue_stalled(struct qc_case *c);
void qc_rule_ring_full(struct qc_case *c);
void qc_rule_nic_buffer_full(struct qc_case *c);

/* rules_stack.c */
void qc_rule_backlog_full(struct qc_case *c);
void qc_rule_socket_full(struct qc_case *c);
void qc_rule_stack_drops(struct qc_case *c);
void qc_rule_extra_tap(struct qc_case *c);
void qc_rule_budget_squeezed(struct qc_case *c);

/* rules_queues.c */
void qc_rule_single_queue(struct qc_case *c);
void qc_rule_queue_imbalance(struct qc_case *c);
void qc_rule_hash_fields(struct qc_case *c);
void qc_rule_flow_steering(struct qc_case *c);

/* rules_irqs.c */
void qc_rule_irq_imbalance(struct qc_case *c);
void qc_rule_one_cpu(struct qc_case *c);

/* rules_cpu.c */
void qc_rule_shared_state(struct qc_case *c);
void qc_rule_slow_handler(struct qc_case *c);
void qc_rule_saturated(struct qc_case *c);
void qc_rule_small_batches(struct qc_case *c);

/* rules_platform.c */
void qc_rule_pcie_limit(struct qc_case *c);
void qc_rule_cache_bound(struct qc_case *c);
void qc_rule_perf_stat(struct qc_case *c);
void qc_rule_numa_remote(struct qc_case *c);
void qc_rule_iommu_cost(struct qc_case *c);
void qc_rule_power_saving(struct qc_case *c);
void qc_rule_steal(struct qc_case *c);

#endif /* QC_DIAGNOSIS_RULES_H */
