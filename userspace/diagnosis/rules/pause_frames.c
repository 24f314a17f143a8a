// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

#define MIN_PAUSES 10

static void check_port(const struct qc_case *c)
{
	const struct qc_stat *sent = qc_nic_indicator(&c->sum->nic, QC_PAUSES_SENT);
	struct qc_finding *finding;

	if (!sent || sent->n < MIN_PAUSES)
		return;
	finding = qc_report(c, QC_CERTAIN);
	qc_finding_evidence(
		finding,
		"%s %s %" PRIu64
		". The NIC's buffer was filling, and the sender then queues or drops packets where this machine cannot see.",
		sent->name, qc_count_verb(c), sent->n);
	if (qc_is_freebsd(c))
		qc_finding_fix(
			finding,
			"Turn flow control off on the switch's port, and see where the loss goes.");
	else
		qc_finding_fix(
			finding,
			"Turn pause off here and on the switch, and diagnose again: ethtool -A %s autoneg off rx off tx off",
			c->port);
}

QC_RULE(pause_frames) = {
	.id = "pause-frames",
	.title = "the NIC tells the sender to wait",
	.rank = QC_RANK_OTHER,
	.port = check_port,
};
