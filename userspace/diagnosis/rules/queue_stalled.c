// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

/* Any CPU takes this many packets a second. */
#define TRICKLE 10

/* Under overload most packets may be lost too, but many still come through. */
static void check_port(const struct qc_case *c)
{
	u64 lost = qc_lost_at(c, QC_AT_RING) + qc_lost_at(c, QC_AT_NIC_BUFFER);
	double received = (double)(c->received.n + c->bypassed);
	struct qc_finding *finding;

	if (qc_is_totals(c) || !c->received.measured || lost < 3 || received * 9 > (double)lost ||
	    c->busy.x >= QC_LOADED || received > TRICKLE * (c->seconds ?: 1))
		return;
	finding = qc_report(c, QC_LIKELY);
	qc_tell_lines(finding, c, QC_AT_RING, QC_LOST);
	qc_tell_lines(finding, c, QC_AT_NIC_BUFFER, QC_LOST);
	qc_finding_evidence(finding, " %" PRIu64 " of the %" PRIu64 " new packets were lost", lost,
			    lost + c->received.n);
	if (c->seconds > 0)
		qc_finding_evidence(finding, ", at %.*f a second",
				    (double)lost < c->seconds ? 2 : 0, (double)lost / c->seconds);
	qc_finding_evidence(
		finding,
		". Nothing gives the ring its buffers back, so a larger ring or more CPU will not help.");
	qc_finding_fix(
		finding,
		"Suspect the driver, or a bypass reader such as netmap, PF_RING or AF_XDP that has stopped. To restart the rings, which interrupts the link: ");
	if (qc_is_freebsd(c))
		qc_finding_fix(finding, "ifconfig %s down; ifconfig %s up", c->port, c->port);
	else
		qc_finding_fix(finding, "ip link set %s down; ip link set %s up", c->port, c->port);
}

QC_RULE(queue_stalled) = {
	.id = "queue-stalled",
	.title = "a ring is not being emptied",
	.rank = QC_RANK_CAUSE + 10,
	.port = check_port,
};
