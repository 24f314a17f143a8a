// SPDX-License-Identifier: GPL-2.0
/* FreeBSD's netstat -m, and what netstat -su, nstat and tcpdump say of sockets. */
#include "source/text/scanner.h"

#define MAX_FIGURES 4

/*
 * The names are those of the limits under kern.ipc. Old versions have the peak
 * where new ones have the total, in both cases just before the limit.
 */
static const struct {
	const char *words;
	const char *name[3];
} mbuf_lines[] = {
	{ "requests for mbufs denied", { "nmbufs", "nmbclusters", "packets" } },
	{ "requests for jumbo clusters denied", { "nmbjumbop", "nmbjumbo9", "nmbjumbo16" } },
	{ "requests for memory denied", { "nmbclusters" } },
	{ "mbuf clusters in use", { NULL, "nmbclusters" } },
	{ "4k (page size) jumbo clusters in", { NULL, "nmbjumbop" } },
	{ "9k jumbo clusters in", { NULL, "nmbjumbo9" } },
	{ "16k jumbo clusters in", { NULL, "nmbjumbo16" } },
	{ "mbufs in use", {} },
};

static void put_mbufs(struct qc_scanner *scan, const char *const *name, const u64 *figure,
		      unsigned int count)
{
	char gauge[QC_NAME_SIZE];
	unsigned int i;

	qc_scan_open(scan, QC_TEXT_MBUFS, "");
	for (i = 0; name[0] && i < count && i < 3 && name[i]; i++)
		qc_scan_put(scan, name[i], &figure[i], 1);
	if (name[0] || !name[1] || count < 3)
		return;
	snprintf(gauge, sizeof(gauge), "%s" QC_MBUFS_IN_USE, name[1]);
	qc_scan_put(scan, gauge, &figure[count - 2], 2);
}

bool qc_read_mbufs(struct qc_scanner *scan, const char *line)
{
	u64 figure[MAX_FIGURES];
	unsigned int count = 0;
	size_t i;

	do
		line = qc_paste_number(line + !!count, QC_THOUSANDS, &figure[count]);
	while (line && ++count < MAX_FIGURES && *line == '/');
	if (!line)
		return false;
	line += strspn(line, QC_BLANKS);
	for (i = 0; i < QC_ARRAY_SIZE(mbuf_lines); i++) {
		if (qc_after(line, mbuf_lines[i].words)) {
			put_mbufs(scan, mbuf_lines[i].name, figure, count);
			return true;
		}
	}
	return false;
}

static bool put_udp(struct qc_scanner *scan, u64 n)
{
	/* UdpLite follows with the same words, and is nearly always unused. */
	if (scan->reading.kind == QC_TEXT_SOCKETS && !n &&
	    qc_text_series_find(&scan->reading, QC_UDP_DROPS))
		return true;
	qc_scan_open(scan, QC_TEXT_SOCKETS, "");
	qc_scan_put(scan, QC_UDP_DROPS, &n, 1);
	return true;
}

bool qc_read_sockets(struct qc_scanner *scan, const char *line)
{
	const char *rest = qc_after(line, "Udp") ?: line;
	u64 n;

	rest = qc_after(rest, "RcvbufErrors");
	if (rest)
		return qc_paste_number(rest + strspn(rest, ":" QC_BLANKS), QC_THOUSANDS, &n) &&
		       put_udp(scan, n);
	rest = qc_paste_number(line, QC_THOUSANDS, &n);
	if (!rest)
		return false;
	if (qc_after(rest, " receive buffer errors") ||
	    qc_after(rest, " dropped due to full socket buffers"))
		return put_udp(scan, n);
	if (!qc_after(rest, " packets dropped by kernel"))
		return false;
	qc_scan_open(scan, QC_TEXT_SOCKETS, "");
	qc_scan_sum(scan, QC_PCAP_DROPS, &n, 1);
	return true;
}
