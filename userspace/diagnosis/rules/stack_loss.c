// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

static bool is_damage(const struct qc_loss *loss)
{
	static const char *const names[] = { "*_CSUM",	  "*CsumErrors", "*HDR*",     "*Hdr*",
					     "PKT_TOO_*", "*Truncated*", "*INVALID*", NULL };

	/* Of the losses that have no reason, only a macvlan's are for want of room. */
	return qc_name_matches(names, loss->name) ||
	       (*loss->function && !strstr(loss->function, "macvlan"));
}

static bool is_the_rest(const struct qc_loss *loss)
{
	return !qc_is_listen_drop(loss) && !qc_is_conntrack_drop(loss) && !is_damage(loss);
}

static void check(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_lines(c, QC_CERTAIN, QC_AT_STACK, is_damage);

	if (finding)
		qc_finding_fix(
			finding,
			"They came with a wrong checksum, header or length, so look at their sender and the path. To see them: tcpdump -vvni %s",
			c->port);
	finding = qc_report_lines(c, QC_CERTAIN, QC_AT_STACK, is_the_rest);
	if (finding)
		qc_finding_fix(
			finding,
			"A socket, a queue or the kernel's memory had no room for them. To see which: nstat; ss -tuamp; tc -s qdisc show");
}

QC_RULE(stack_loss) = {
	.id = "stack-loss",
	.title = "the stack loses packets",
	.rank = QC_RANK_LOSS + 62,
	.either = check,
};
