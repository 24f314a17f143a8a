// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

static void check(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_lines(c, QC_CERTAIN, QC_AT_STACK,
						     qc_is_conntrack_drop);

	if (finding)
		qc_finding_fix(
			finding,
			"Raise nf_conntrack_max, which costs about 300 bytes an entry, or exempt this traffic with a notrack rule. To see the table's use: sysctl net.netfilter.nf_conntrack_count net.netfilter.nf_conntrack_max");
}

QC_RULE(conntrack_full) = {
	.id = "conntrack-full",
	.title = "the table of tracked connections is full",
	.rank = QC_RANK_LOSS + 61,
	.either = check,
};
