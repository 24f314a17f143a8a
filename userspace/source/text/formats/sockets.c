// SPDX-License-Identifier: GPL-2.0
/* What netstat -su, nstat and tcpdump say that sockets lost. */
#include "source/text/format.h"

#define UDP_DROPS "RcvbufErrors"
#define UDP_RECEIVED "InDatagrams"
#define PCAP_DROPS "dropped by kernel"

static int fill_sockets(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_counter *counter;

	qc_for_each_counter(counter, series) {
		const u64 *n = qc_text_counter_values(counter, !pasted->totals);
		bool udp = !strcmp(counter->name, UDP_DROPS);

		if (!strcmp(counter->name, UDP_RECEIVED))
			continue;
		if (n && qc_fill_machine_loss(pasted, udp ? QC_AT_UDP_SOCKET : QC_AT_PACKET_SOCKET,
					      counter->name, *n))
			return -1;
	}
	return 0;
}

static const struct qc_text_kind sockets = {
	.name = "socket statistics",
	.rank = 60,
	.fill = fill_sockets,
};

static bool put_udp(struct qc_scanner *scan, const char *name, u64 n)
{
	/* UdpLite follows with the same words, and is nearly always unused. */
	if (scan->reading.kind == &sockets && !n && qc_text_series_find(&scan->reading, name))
		return true;
	qc_scan_open(scan, &sockets, "");
	qc_scan_put(scan, name, &n, 1);
	return true;
}

static bool read_sockets(struct qc_scanner *scan, const char *line)
{
	const char *rest = qc_after(line, "Udp") ?: line;
	u64 n;

	rest = qc_after(rest, "RcvbufErrors");
	if (rest)
		return qc_read_number(rest + strspn(rest, ":" QC_BLANKS), QC_THOUSANDS, &n) &&
		       put_udp(scan, UDP_DROPS, n);
	rest = qc_read_number(line, QC_THOUSANDS, &n);
	if (!rest)
		return false;
	if (qc_after(rest, " receive buffer errors") ||
	    qc_after(rest, " dropped due to full socket buffers"))
		return put_udp(scan, UDP_DROPS, n);
	if (scan->transcript->every_counter && !strcmp(rest, " packets received"))
		return put_udp(scan, UDP_RECEIVED, n);
	if (!qc_after(rest, " packets dropped by kernel"))
		return false;
	qc_scan_open(scan, &sockets, "");
	qc_scan_sum(scan, PCAP_DROPS, &n, 1);
	return true;
}

TEXT_FORMAT(sockets) = {
	.name = "netstat -su",
	.commands = { "netstat", "nstat" },
	.read = read_sockets,
};
