// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

/* It does a server good, so it is a finding only beside a capture. */
static void check_port(const struct qc_case *c)
{
	const struct qc_stat *steered = qc_nic_indicator(&c->sum->nic, QC_STEERED);
	struct qc_finding *finding;

	if (!steered || steered->n < QC_ENOUGH_PACKETS || !qc_is_off(qc_fact(c, QC_FACT_NTUPLE)) ||
	    (!*c->sum->handler.name && !qc_found(c, "extra-tap")))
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

QC_RULE(flow_steering) = {
	.id = "flow-steering",
	.title = "the NIC moves flows between queues",
	.rank = QC_RANK_OTHER + 70,
	.port = check_port,
};
