// SPDX-License-Identifier: GPL-2.0
#include "source/ledger/protocols.h"
#include "sys/snmp.h"

/* By nstat's names, for IPv4 and then for IPv6. No packet is in two. */
static const struct counter {
	const char *names[2];
	enum qc_loss_kind kind;
	enum qc_holder holder;
} counters[] = {
	{ { "UdpRcvbufErrors", "Udp6RcvbufErrors" }, QC_LOST, QC_IN_RCVBUF_ERRORS },
	{ { "UdpMemErrors", "Udp6MemErrors" }, QC_LOST, QC_IN_MEM_ERRORS },
	/* The kernel frees such a SYN as if it had been of use. */
	{ { "TcpExtListenDrops" }, QC_LOST, QC_MAYBE_LISTEN },
	{ { "IpInHdrErrors", "Ip6InHdrErrors" }, .kind = QC_LOST },
	{ { "IpExtInTruncatedPkts", "Ip6InTruncatedPkts" }, .kind = QC_LOST },
	{ { "IcmpInCsumErrors", "Icmp6InCsumErrors" }, .kind = QC_LOST },
	{ { "UdpInCsumErrors", "Udp6InCsumErrors" }, .kind = QC_LOST },
	{ { "TcpInCsumErrors" }, .kind = QC_LOST },
	{ { "TcpExtTCPBacklogDrop" }, .kind = QC_LOST },
	{ { "TcpExtTCPRcvQDrop" }, .kind = QC_LOST },
	{ { "TcpExtTCPOFODrop" }, .kind = QC_LOST },
	{ { "TcpExtTCPZeroWindowDrop" }, .kind = QC_LOST },
	{ { "UdpNoPorts", "Udp6NoPorts" }, .kind = QC_REFUSED },
	{ { "IpInAddrErrors", "Ip6InAddrErrors" }, .kind = QC_REFUSED },
	{ { "IpExtInNoRoutes", "Ip6InNoRoutes" }, .kind = QC_REFUSED },
	{ { "TcpExtIPReversePathFilter" }, .kind = QC_REFUSED },
	{ { "IpInUnknownProtos", "Ip6InUnknownProtos" }, .kind = QC_HARMLESS },
};

static const struct counter sent = { .names = { "IpOutRequests", "Ip6OutRequests" } };

static struct qc_value rise_of(const struct counter *counter, const struct qc_stats *then,
			       const struct qc_stats *now)
{
	struct qc_value rise = qc_no_value("cannot read /proc/net/snmp");
	unsigned int i;

	for (i = 0; i < QC_ARRAY_SIZE(counter->names) && counter->names[i]; i++) {
		const struct qc_stat *first = qc_stats_find(then, counter->names[i]);
		const struct qc_stat *last = qc_stats_find(now, counter->names[i]);

		if (last)
			rise = qc_value(rise.n + (first ? qc_sub(last->n, first->n) : 0));
	}
	return rise;
}

static bool is_udp(const struct counter *counter)
{
	return counter->holder == QC_IN_RCVBUF_ERRORS || counter->holder == QC_IN_MEM_ERRORS;
}

static int add_line(struct qc_ledger *lines, const struct counter *counter, struct qc_value rise)
{
	struct qc_loss line = { .place = QC_AT_STACK, .kind = counter->kind, .from_zero = true };

	QC_TEXT_SET(line.name, counter->names[0]);
	if (is_udp(counter))
		line = qc_held_lines[counter->holder];
	line.machine_wide = true;
	if (!rise.measured || (!rise.n && line.from_zero))
		return 0;
	return qc_ledger_raise(lines, &line, rise.n) ? 0 : -1;
}

int qc_protocols_read(struct qc_protocols *last, struct qc_drops_reading *reading,
		      struct qc_ledger *lines, bool traced, bool home)
{
	const struct counter *counter;
	struct qc_stats now = {};
	int ret = qc_snmp_read(&now);

	for (counter = counters; !ret && counter < counters + QC_ARRAY_SIZE(counters); counter++) {
		struct qc_value rise = rise_of(counter, &last->snmp, &now);

		if (home)
			reading->rise[counter->holder] = rise;
		else if (!is_udp(counter))
			reading->rise[counter->holder].n += rise.n;
		if (!traced || counter->holder == QC_MAYBE_LISTEN)
			ret = add_line(lines, counter, rise);
	}
	last->sent = rise_of(&sent, &last->snmp, &now).n;
	qc_stats_free(&last->snmp);
	last->snmp = now;
	return ret;
}

static void add_rise(struct qc_value *sum, struct qc_value *last, struct qc_value now)
{
	if (!now.measured)
		*sum = now;
	else if (last->measured)
		sum->n += qc_sub(now.n, last->n);
	*last = now;
}

void qc_protocols_read_late(struct qc_protocols *last, struct qc_drops_reading *reading)
{
	add_rise(&reading->rise[QC_MAYBE_CONNTRACK], &last->conntrack, qc_conntrack_drops());
	add_rise(&reading->rise[QC_MAYBE_RAW], &last->raw, qc_raw_socket_drops());
}
