// SPDX-License-Identifier: GPL-2.0
/* Rules on how packets are shared among queues. */
#include <math.h>

#include "diagnosis/rules.h"
#include "record/indicators.h"

static void advise_more_queues(struct qc_finding *finding, const struct qc_case *c)
{
	struct qc_value max = qc_fact(c, QC_FACT_RX_QUEUES_MAX);
	u64 queues = qc_clamp((s64)qc_count_cpus(c), qc_clamp((s64)(max.n ?: 8), 8));

	if (qc_is_freebsd(c)) {
		qc_finding_fix(
			finding,
			"Moving the interrupt does not help, and bce has no more queues. Let other CPUs run the stack: sysctl net.isr.dispatch=deferred, with net.isr.maxthreads=-1 in /boot/loader.conf");
		return;
	}
	qc_finding_fix(finding, "Moving the interrupt does not help. ");
	if (!max.measured || max.n > 1)
		qc_finding_fix(finding, "Add queues%s: ethtool -L %s %s %" PRIu64 ". Or use",
			       max.measured ? "" : ", if ethtool -l shows room", c->port,
			       qc_is_driver(c, "bnx2") ? "rx" : "combined", queues);
	else
		qc_finding_fix(finding, "The NIC has no more queues, so use");
	qc_finding_fix(finding,
		       " RPS, by writing a mask of CPUs to /sys/class/net/%s/queues/rx-0/rps_cpus",
		       c->port);
}

void qc_rule_single_queue(struct qc_case *c)
{
	struct qc_value rate = c->pasted ? c->pasted->interrupts_per_second : qc_no_value(NULL);
	struct qc_finding *finding;

	if (c->queues != 1 || qc_count_cpus(c) < 2 || !qc_matters(c, 2 * QC_LOADED) ||
	    qc_queue_fact(&c->sum->platform, 0, QC_QUEUE_RPS_CPUS).n ||
	    (c->pasted && c->busy.measured && !qc_pressed(c, QC_LOADED)) ||
	    (rate.measured && rate.n < QC_ENOUGH_PACKETS) ||
	    (!c->pasted && c->busy.measured && c->busy.x < QC_LOADED))
		return;
	finding = qc_report(c, c->pasted ? QC_LIKELY : QC_CERTAIN);
	qc_finding_evidence(finding,
			    "The port has one receive queue, on a machine with %" PRIu64 " CPUs.",
			    qc_count_cpus(c));
	if (c->weight > 0)
		qc_finding_evidence(finding, " It took all %.0f %s.", c->weight, c->weighed_by);
	qc_tell_busy(finding, c);
	advise_more_queues(finding, c);
}

/* A table that leaves some queues out on purpose is not skewed. */
static unsigned int hashed_queues(const struct qc_case *c)
{
	unsigned int i, count = 0;

	for (i = 0; i < c->queues; i++)
		count += qc_queue_fact(&c->sum->platform, i, QC_QUEUE_RSS_ENTRIES).n > 0;
	return count > 1 ? count : c->queues;
}

static void tell_table(struct qc_finding *finding, const struct qc_case *c, unsigned int queue)
{
	u64 size = qc_fact(c, QC_FACT_RSS_TABLE).n;
	struct qc_value entries = qc_queue_fact(&c->sum->platform, queue, QC_QUEUE_RSS_ENTRIES);

	if (size && entries.measured)
		qc_finding_evidence(finding,
				    " It has %" PRIu64 " of the RSS table's %" PRIu64 " entries.",
				    entries.n, size);
	if (size &&
	    entries.n * (entries.n == size ? c->queues : hashed_queues(c)) > size + size / 2)
		qc_finding_fix(finding, "Even out the table: ethtool -X %s equal %u", c->port,
			       c->queues);
	else if (qc_is_freebsd(c) || c->sum->path == QC_PATH_DPDK)
		qc_finding_fix(finding,
			       "No hash can split one large flow, or one tunnel. Use more flows.");
	else
		qc_finding_fix(
			finding,
			"No hash can split one large flow, or one tunnel: use more flows, or make its packets cheaper. If there are many flows, check the table and the fields: ethtool -x %s; ethtool -n %s rx-flow-hash udp4",
			c->port, c->port);
}

void qc_rule_queue_imbalance(struct qc_case *c)
{
	unsigned int queues = hashed_queues(c);
	bool padded = c->pasted && c->pasted->queues_padded;
	const struct qc_load *top = qc_heaviest(c);
	struct qc_finding *finding;
	double share;

	if (c->queues < 2 || c->weight <= 0 || !qc_matters(c, QC_WORKING) ||
	    (c->pasted && *c->weighed_by == 'i' && c->nr_loads < 2))
		return;
	share = 100 * top->weight / c->weight;
	if (share < fmin(85, 200.0 / queues + 15) ||
	    (c->pasted && *c->weighed_by == 'p' && c->weight < (double)c->received.n / 2))
		return;
	finding = qc_report(c, padded		     ? QC_POSSIBLE :
			       *c->weighed_by == 'i' ? QC_LIKELY :
						       QC_CERTAIN);
	qc_finding_evidence(finding, "Queue %u took %.0f%% of the %.0f %s.", top->index, share,
			    c->weight, c->weighed_by);
	if (padded)
		qc_finding_evidence(
			finding,
			" The driver also lists queues that are not in use, so it may be the only one: see ethtool -l %s.",
			c->port);
	else
		qc_finding_evidence(finding, " An even share of %u queues is %.0f%%.", queues,
				    100.0 / queues);
	if (top->busy.measured)
		qc_finding_evidence(finding, " Its polls took %.0f%% of a CPU.",
				    fmin(top->busy.x, 100));
	tell_table(finding, c, top->index);
}

/* No counter says whether the traffic is UDP. */
void qc_rule_hash_fields(struct qc_case *c)
{
	struct qc_finding *finding;

	if (!qc_found(c, QC_FIND_QUEUE_IMBALANCE, false) ||
	    !qc_is_off(qc_fact(c, QC_FACT_HASH_UDP4_PORTS)))
		return;
	finding = qc_report(c, QC_POSSIBLE);
	qc_finding_evidence(
		finding,
		"UDP over IPv4 is hashed by its addresses alone, so all of it between two hosts goes to one queue.");
	qc_finding_fix(
		finding,
		"If the traffic is UDP, and fragments may be reordered: ethtool -N %s rx-flow-hash udp4 sdfn",
		c->port);
}

/* It does a server good, so it is a finding only beside a capture. */
void qc_rule_flow_steering(struct qc_case *c)
{
	const struct qc_stat *steered = qc_sign(&c->sum->nic, QC_SIGN_STEERED);
	struct qc_finding *finding;

	if (!steered || steered->n < QC_ENOUGH_PACKETS || !qc_is_off(qc_fact(c, QC_FACT_NTUPLE)) ||
	    (!*c->sum->handler.name && !qc_found(c, QC_FIND_EXTRA_TAP, false)))
		return;
	finding = qc_report(c, QC_POSSIBLE);
	qc_finding_evidence(
		finding,
		"%s rose by %" PRIu64
		". Flow Director sends a flow to the queue that last sent for it, so a capture may see it reordered or in two queues.",
		steered->name, steered->n);
	if (qc_is_off(qc_fact(c, QC_FACT_RSS_SYMMETRIC)))
		qc_finding_evidence(
			finding,
			" The RSS key is not symmetric either, so a flow's two directions part.");
	qc_finding_fix(finding,
		       "Turning on filters of your own turns that off: ethtool -K %s ntuple on",
		       c->port);
}
