// SPDX-License-Identifier: GPL-2.0
/* What one pasted table says of a whole machine. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "source/text/ports.h"
#include "source/text/scanner.h"

#define for_each_tally(at, series) \
	for ((at) = (series)->tally; (at) != (series)->tally + (series)->count; (at)++)

static void add_to_spread(struct qc_spread *spread, unsigned int cpu, u64 n)
{
	spread->total += n;
	spread->cpus++;
	if (n > spread->top) {
		spread->top = n;
		spread->cpu = cpu;
	}
}

static int add_loss(struct qc_pasted *pasted, enum qc_place place, const char *name, u64 n)
{
	struct qc_loss loss = { .place = place, .n = qc_value(n), .machine_wide = true };

	QC_TEXT_SET(loss.name, name);
	pasted->sum.ledger.measured = true;
	return qc_ledger_insert(&pasted->sum.ledger, &loss) ? 0 : -1;
}

/* It has a column for each CPU that could be plugged in. Those online have timers. */
static int fill_softirqs(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_tally *rx = qc_text_series_find(series, "NET_RX");
	const struct qc_text_tally *timer = qc_text_series_find(series, "TIMER");
	const u64 *count = rx ? qc_tally_values(rx, !pasted->totals) : NULL;
	unsigned int cpu;

	pasted->spread.of = "NET_RX softirqs";
	for (cpu = 0; count && cpu < rx->width; cpu++)
		if (rx->last[cpu] || !timer || cpu >= timer->width || timer->last[cpu])
			add_to_spread(&pasted->spread, cpu, count[cpu]);
	return 0;
}

static int fill_softnet(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_tally *row;
	u64 dropped = 0;

	pasted->spread.of = "packets in softnet_stat";
	pasted->spread.cpu_guessed = series->cpus_guessed;
	for_each_tally(row, series) {
		const u64 *value = qc_tally_values(row, !pasted->totals);
		unsigned int cpu = strtoul(row->name, NULL, 10);
		struct qc_value *fact;

		if (!value)
			continue;
		fact = qc_platform_cpu(&pasted->sum.platform, cpu);
		if (!fact)
			return -1;
		fact[QC_CPU_TIME_SQUEEZE] = qc_value(value[QC_SOFTNET_SQUEEZED]);
		fact[QC_CPU_RECEIVED_RPS] = qc_value(value[QC_SOFTNET_RPS]);
		add_to_spread(&pasted->spread, cpu, value[QC_SOFTNET_PROCESSED]);
		dropped += value[QC_SOFTNET_DROPPED];
	}
	pasted->sum.received = qc_value(pasted->spread.total);
	return add_loss(pasted, QC_AT_BACKLOG, "softnet_dropped", dropped);
}

static int fill_mbufs(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	static const char *const limits[QC_NR_MBUF_ZONES] = {
		"nmbufs", "nmbclusters", "packets", "nmbjumbop", "nmbjumbo9", "nmbjumbo16",
	};
	unsigned int i;

	pasted->freebsd = true;
	for (i = 0; i < QC_NR_MBUF_ZONES; i++) {
		/* A packet is an mbuf with a cluster, and has no limit of its own. */
		const char *limit = strcmp(limits[i], "packets") ? limits[i] : limits[i - 1];
		const struct qc_text_tally *denied = qc_text_series_find(series, limits[i]);
		const struct qc_text_tally *used =
			qc_text_series_find(series, QC_PATH("%s" QC_MBUFS_IN_USE, limit));
		struct qc_mbuf_zone *zone = &pasted->zone[i];

		zone->limit = limit;
		if (denied && qc_tally_values(denied, !pasted->totals))
			zone->denied = *qc_tally_values(denied, !pasted->totals);
		if (used) {
			zone->most = qc_value(used->last[0]);
			zone->max = qc_value(used->last[1]);
		}
	}
	return 0;
}

static int fill_sockets(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_tally *tally;

	for_each_tally(tally, series) {
		const u64 *n = qc_tally_values(tally, !pasted->totals);
		bool udp = !strcmp(tally->name, QC_UDP_DROPS);

		if (n &&
		    add_loss(pasted, udp ? QC_AT_UDP_SOCKET : QC_AT_PACKET_SOCKET, tally->name, *n))
			return -1;
	}
	return 0;
}

/* The row "all" is no CPU, and stands for them only if they are missing. */
static int fill_mpstat(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_tally *row;

	pasted->spread.of = "time in softirqs";
	for_each_tally(row, series) {
		unsigned int index = strtoul(row->name, NULL, 10);
		struct qc_cpu_use *cpu;

		if (!strcmp(row->name, "all") && series->count > 1)
			continue;
		cpu = qc_cpus_get(&pasted->sum.cpus, index);
		if (!cpu)
			return -1;
		cpu->total_ms = row->last[QC_MPSTAT_TOTAL];
		cpu->busy_ms = row->last[QC_MPSTAT_BUSY];
		cpu->softirq_ms = row->last[QC_MPSTAT_SOFTIRQ];
		add_to_spread(&pasted->spread, index, cpu->softirq_ms * 10000 / cpu->total_ms);
	}
	return 0;
}

static int fill_perf(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_tally *tally;

	for_each_tally(tally, series) {
		const char *name = qc_after(tally->name, QC_IMPLIED);

		if (name && qc_text_series_find(series, name))
			continue;
		if (!qc_stats_add(&pasted->events, name ?: tally->name, tally->last[0]))
			return -1;
	}
	return 0;
}

int qc_fill_machine(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	static int (*const fill[QC_NR_TEXT_KINDS])(struct qc_pasted *,
						   const struct qc_text_series *) = {
		[QC_TEXT_SOFTIRQS] = fill_softirqs, [QC_TEXT_SOFTNET] = fill_softnet,
		[QC_TEXT_MBUFS] = fill_mbufs,	    [QC_TEXT_SOCKETS] = fill_sockets,
		[QC_TEXT_MPSTAT] = fill_mpstat,	    [QC_TEXT_PERF] = fill_perf,
	};

	pasted->sum.source = QC_SOURCE_COUNTERS;
	pasted->totals = !qc_has_rises(series);
	if (!pasted->totals && series->seconds > 0 && series->seconds < 1e9)
		pasted->sum.clock_ns = (u64)(series->seconds * QC_SEC);
	return fill[series->kind] ? fill[series->kind](pasted, series) : 0;
}
