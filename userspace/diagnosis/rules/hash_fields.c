// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

/* No counter says whether the traffic is UDP. */
static void check_port(const struct qc_case *c)
{
	struct qc_finding *finding;

	if (!qc_found(c, "queue-imbalance") || !qc_is_off(qc_fact(c, QC_FACT_HASH_UDP4_PORTS)))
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

QC_RULE(hash_fields) = {
	.id = "hash-fields",
	.title = "the hash leaves out UDP ports",
	.rank = QC_RANK_CAUSE + 60,
	.port = check_port,
};
