// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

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
			       c->nic->rx_channels ? "rx" : "combined", queues);
	else
		qc_finding_fix(finding, "The NIC has no more queues, so use");
	qc_finding_fix(finding,
		       " RPS, by writing a mask of CPUs to /sys/class/net/%s/queues/rx-0/rps_cpus",
		       c->port);
}

static void check_port(const struct qc_case *c)
{
	struct qc_value rate = c->pasted ? c->pasted->interrupts_per_second : qc_no_value(NULL);
	struct qc_finding *finding;

	if (c->queues != 1 || qc_count_cpus(c) < 2 || !qc_matters(c, 2 * QC_LOADED) ||
	    qc_queue_fact(&c->sum->platform, 0, QC_QUEUE_RPS_CPUS).n ||
	    (c->pasted && c->busy.measured && !qc_under_pressure(c, QC_LOADED)) ||
	    (rate.measured && rate.n < QC_ENOUGH_PACKETS) ||
	    (!c->pasted && c->busy.measured && c->busy.x < QC_LOADED))
		return;
	finding = qc_report(c, c->pasted ? QC_LIKELY : QC_CERTAIN);
	qc_finding_evidence(finding,
			    "The port has one receive queue, on a machine with %" PRIu64 " CPUs.",
			    qc_count_cpus(c));
	if (c->weight > 0)
		qc_finding_evidence(finding, " It took all %.0f %s.", c->weight, qc_weighed_by(c));
	qc_tell_busy(finding, c);
	advise_more_queues(finding, c);
}

QC_RULE(single_queue) = {
	.id = "single-queue",
	.title = "there is only one receive queue",
	.rank = QC_RANK_CAUSE + 80,
	.port = check_port,
};
