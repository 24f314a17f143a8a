// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

static void check_port(const struct qc_case *c)
{
	struct qc_finding *finding;

	if (!qc_lost_at(c, QC_AT_NIC_BUFFER))
		return;
	finding = qc_report_loss(c, qc_trust_in_place(c), QC_AT_NIC_BUFFER);
	if (qc_is_freebsd(c)) {
		qc_finding_fix(
			finding,
			"This is the controller's own memory, so more mbufs or a larger ring will not help. Check the width of its link, or lower the packet rate: pciconf -lc");
	} else if (qc_rings_block_buffer(c) && c->sum->path != QC_PATH_DPDK && c->queues > 1) {
		qc_finding_evidence(finding,
				    " Pause is on, so one full ring holds up every queue.");
		qc_finding_fix(
			finding,
			"Let each ring drop only its own excess, and diagnose again: ethtool -A %s autoneg off rx off tx off",
			c->port);
	} else if (qc_rings_block_buffer(c)) {
		qc_finding_fix(
			finding,
			"A full ring holds up the buffer behind it, so empty the rings faster. If they are not full, check the PCIe link: lspci -vv | grep Lnk");
	} else {
		qc_finding_fix(
			finding,
			"The bus is too slow, or on some NICs with pause on or one queue, a full ring holds up the buffer. To tell which: ethtool -a %s; ethtool -l %s; lspci -vv | grep Lnk",
			c->port, c->port);
	}
}

QC_RULE(nic_buffer_full) = {
	.id = "nic-buffer-full",
	.title = "the NIC's own buffer overflowed",
	.rank = QC_RANK_LOSS + 10,
	.overflow = true,
	.explained_by = { "queue-stalled" },
	.port = check_port,
};
