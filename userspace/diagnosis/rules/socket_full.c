// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

static void tell_sockets(struct qc_finding *finding, const struct qc_case *c, enum qc_place place)
{
	const struct qc_loss *loss;
	unsigned int told = 0;

	qc_for_each_loss(loss, &c->ledger) {
		if (loss->place != place || !loss->inode || !loss->n.n || told++ >= QC_MAX_NAMED)
			continue;
		qc_finding_evidence(finding, "%sThe socket of ", *finding->evidence ? " " : "");
		qc_tell_owner(finding, loss);
		qc_finding_evidence(finding, ", for %s, dropped %s%" PRIu64 " packets in %.1f s.",
				    loss->name, loss->at_least ? "at least " : "", loss->n.n,
				    c->seconds);
	}
}

static void report_packet_sockets(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_loss(c, QC_CERTAIN, QC_AT_PACKET_SOCKET);

	if (!c->pasted)
		finding->evidence[0] = '\0';
	tell_sockets(finding, c, QC_AT_PACKET_SOCKET);
	qc_finding_fix(
		finding,
		"For bursts, give the reader a larger buffer, as with tcpdump -B 65536. For a steady excess, filter or cut the packets, or share them among readers with PACKET_FANOUT, on CPUs that take no interrupts. To list the readers: ss -0pm");
}

static bool is_buffer(const struct qc_loss *loss)
{
	return !strstr(loss->name, "Mem") && strcmp(loss->name, "PROTO_MEM");
}

static bool is_memory(const struct qc_loss *loss)
{
	return !is_buffer(loss);
}

static void report_udp_memory(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_lines(c, QC_CERTAIN, QC_AT_UDP_SOCKET, is_memory);

	if (!finding)
		return;
	tell_sockets(finding, c, QC_AT_UDP_SOCKET);
	qc_finding_fix(
		finding,
		"All UDP sockets together hold as much memory as they may, so larger buffers make it worse. Read the fullest faster, or raise the limit. To see it, in pages, and their use: sysctl net.ipv4.udp_mem; grep UDP: /proc/net/sockstat");
}

static void report_udp(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_lines(c, QC_CERTAIN, QC_AT_UDP_SOCKET, is_buffer);
	u64 size = 4 * qc_fact(c, QC_FACT_RMEM_MAX).n;

	if (!finding)
		return;
	tell_sockets(finding, c, QC_AT_UDP_SOCKET);
	size = size > 8 << 20 ? size : 8 << 20;
	qc_finding_fix(
		finding,
		"For a steady excess, read faster, or with several SO_REUSEPORT sockets. For bursts, restart the reader after: sysctl net.core.rmem_max=%" PRIu64
		" net.core.rmem_default=%" PRIu64,
		size, size);
}

static void check(const struct qc_case *c)
{
	if (qc_lost_at(c, QC_AT_PACKET_SOCKET))
		report_packet_sockets(c);
	report_udp(c);
	report_udp_memory(c);
	if (qc_lost_at(c, QC_AT_XDP_SOCKET))
		qc_finding_fix(
			qc_report_loss(c, QC_CERTAIN, QC_AT_XDP_SOCKET),
			"The AF_XDP reader takes frames, or gives buffers back, too slowly. For bursts, give it larger RX and fill rings. For a steady excess, give it a socket and a CPU for each queue.");
	if (qc_lost_at(c, QC_AT_CAPMOD))
		qc_finding_fix(
			qc_report_loss(c, QC_CERTAIN, QC_AT_CAPMOD),
			"For bursts, load capmod with a larger ring_mb. For a steady excess, capture less with a filter or a snaplen, or write to a faster disk.");
}

QC_RULE(socket_full) = {
	.id = "socket-full",
	.title = "a reader does not keep up",
	.rank = QC_RANK_LOSS + 50,
	.either = check,
};
