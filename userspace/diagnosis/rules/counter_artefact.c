// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"
#include "record/indicators.h"

/* The two are not read at one instant, so they may differ a little. */
static void check_port(const struct qc_case *c)
{
	const struct qc_stat *broadcasts = qc_indicator(&c->sum->nic, QC_INDICATOR_BROADCASTS);
	struct qc_finding *finding;
	struct qc_loss *loss;

	qc_for_each_loss(loss, &c->ledger) {
		if (strcmp(loss->name, "rx_fw_discards") || !broadcasts || loss->n.n < 5 ||
		    qc_distance(loss->n.n, broadcasts->n) > loss->n.n / 200)
			continue;
		loss->kind = QC_HARMLESS;
		finding = qc_report(c, QC_LIKELY);
		qc_finding_evidence(
			finding,
			"rx_fw_discards %s %" PRIu64 ", and %s %s %" PRIu64
			". The firmware sends a copy of each broadcast to an iSCSI ring that nothing reads, and counts that copy.",
			qc_count_verb(c), loss->n.n, broadcasts->name, qc_count_verb(c),
			broadcasts->n);
		qc_finding_fix(
			finding,
			"None is needed, as no packet is lost. The two should go on rising together: ethtool -S %s | grep -E 'bcast|fw_discards'",
			c->port);
	}
}

QC_RULE(counter_artefact) = {
	.id = "counter-artefact",
	.title = "a drop counter rises without loss",
	.rank = QC_RANK_OTHER + 100,
	.corrects_ledger = true,
	.port = check_port,
};
