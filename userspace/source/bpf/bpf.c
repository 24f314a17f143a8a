// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "nic/nic.h"
#include "source/bpf/bpf.h"
#include "source/bpf/counts.h"
#include "source/bpf/probes.h"
#include "source/counters/counters.h"
#include "sys/ethtool.h"

/* A probe that fires less often costs too little to risk an interval for. */
#define OFTEN_PER_SECOND 20000

#define LEAST_STRAY_SHARE 0.001 /* of one CPU */

struct qc_bpf {
	struct qc_probes probes;
	const char *function;
	bool is_veth;
	u64 generation;
	unsigned int ifindex; /* this and the rest are as last read */
	u64 rx_queues;
	u64 clock_ns;
	u64 unplaced;
	u64 packets;
	u64 polls;
	u64 rps_polls;
	u64 bypassed; /* packets that came through no queue */
	bool placed[QC_MAX_QUEUES]; /* its NAPI has been found */
	struct qc_progress progress[QC_POLL_QUEUES + QC_MAX_QUEUES];
};

static void fill_gauges(struct qc_value *gauge, const struct qc_bpf *bpf,
			const struct qc_poll_totals *totals)
{
	gauge[QC_CPU] = qc_no_value("no poll yet");
	if (!totals->end_ns)
		return;
	gauge[QC_CPU] = qc_value(totals->cpu);
	gauge[QC_POLL_START_TSC] = qc_value(qc_probes_tsc(&bpf->probes, totals->start_ns));
	gauge[QC_POLL_END_TSC] = qc_value(qc_probes_tsc(&bpf->probes, totals->end_ns));
}

static struct qc_rise read_totals(struct qc_bpf *bpf, unsigned int index)
{
	return qc_progress_read(&bpf->progress[index], &bpf->probes.totals[index]);
}

static u64 work_in(const u64 *count)
{
	return count[QC_ALL_WORK] + count[QC_OUTSIDE_WORK];
}

/* With @strays, the driver's count may hold packets of an unplaced NAPI. */
static int fill_queue(struct qc_bpf *bpf, struct qc_snapshot *snapshot, unsigned int index,
		      bool strays)
{
	struct qc_progress *progress = &bpf->progress[QC_POLL_QUEUES + index];
	struct qc_queue *queue = qc_queues_find(&snapshot->rx, index);
	struct qc_rise rise = read_totals(bpf, QC_POLL_QUEUES + index);
	struct qc_value packets = {};

	bpf->placed[index] |= work_in(rise.count) > 0;
	if (snapshot->estimated && (queue || work_in(progress->seen))) {
		queue = qc_queues_get(&snapshot->rx, index);
		if (!queue)
			return -1;
		queue->count[QC_PACKETS] = qc_value(work_in(progress->seen));
	}
	if (!queue)
		return 0;
	if (!strays)
		packets = qc_value(qc_sub(queue->count[QC_PACKETS].n, progress->packets));
	progress->packets = queue->count[QC_PACKETS].n;
	qc_progress_add(progress, &rise, packets);
	qc_progress_show(queue, progress, &bpf->probes.totals[QC_POLL_QUEUES + index],
			 bpf->function);
	fill_gauges(queue->gauge, bpf, &bpf->probes.totals[QC_POLL_QUEUES + index]);
	return 0;
}

/* The backlog serves every port, so it counts while this one feeds it. */
static bool fed_backlog(struct qc_bpf *bpf, const struct qc_snapshot *snapshot)
{
	u64 rps_polls = qc_queues_total(&snapshot->rx, QC_RPS_POLLS).n;
	u64 bypassed = qc_sub(snapshot->received.n, qc_queues_total(&snapshot->rx, QC_PACKETS).n);
	bool fed = rps_polls != bpf->rps_polls;

	bpf->rps_polls = rps_polls;
	if (bypassed <= bpf->bypassed || !qc_port_is_virtual(&snapshot->port))
		return fed;
	bpf->bypassed = bypassed;
	return true;
}

static int fill_backlog(struct qc_bpf *bpf, struct qc_snapshot *snapshot)
{
	struct qc_progress *progress = &bpf->progress[QC_POLL_BACKLOG];
	struct qc_queue *line = qc_queues_get(&snapshot->unqueued, QC_BACKLOG);
	struct qc_rise rise = read_totals(bpf, QC_POLL_BACKLOG);

	if (!line)
		return -1;
	if (fed_backlog(bpf, snapshot)) {
		progress->packets += work_in(rise.count);
		qc_progress_add(progress, &rise, qc_no_value(NULL));
	}
	line->count[QC_PACKETS] = qc_value(progress->packets);
	qc_progress_show(line, progress, &bpf->probes.totals[QC_POLL_BACKLOG], bpf->function);
	return 0;
}

/* An idle NAPI's queue is never learnt, and its few polls are worth no line. */
static u64 stray_cycles(const struct qc_bpf *bpf, const struct qc_rise *strays, u64 ns)
{
	double cycles = qc_seconds(ns) * 1e3 * (double)bpf->probes.tsc_khz;
	u64 empty = strays->count[QC_TIMED_EMPTY_CYCLES];

	return strays->count[QC_TIMED_CYCLES] +
	       ((double)empty > LEAST_STRAY_SHARE * cycles ? empty : 0);
}

static int fill_polls(struct qc_bpf *bpf, struct qc_snapshot *snapshot)
{
	struct qc_queue *line = qc_queues_get(&snapshot->unqueued, QC_UNATTRIBUTED);
	struct qc_rise strays = read_totals(bpf, QC_POLL_UNATTRIBUTED);
	u64 *count = bpf->progress[QC_POLL_UNATTRIBUTED].count;
	unsigned int i;

	if (!line)
		return -1;
	count[QC_BUSY_CYCLES] += stray_cycles(bpf, &strays, snapshot->clock_ns - bpf->clock_ns);
	line->count[QC_BUSY_CYCLES] = qc_value(count[QC_BUSY_CYCLES]);
	for (i = 0; i < bpf->probes.nr_queues; i++)
		if (fill_queue(bpf, snapshot, i, work_in(strays.count)))
			return -1;
	return fill_backlog(bpf, snapshot);
}

static void follow_port(struct qc_bpf *bpf, const struct qc_link *link, const struct qc_port *port)
{
	u64 rx_queues = port->setting[QC_SET_RX_QUEUES].n;

	if (link->index == bpf->ifindex && rx_queues == bpf->rx_queues)
		return;
	bpf->generation += link->index != bpf->ifindex;
	bpf->ifindex = link->index;
	bpf->rx_queues = rx_queues;
	memset(bpf->placed, 0, sizeof(bpf->placed));
	qc_probes_follow(&bpf->probes, link);
	qc_probes_learn(&bpf->probes, !bpf->is_veth && rx_queues != 1 && link->max_rx_queues > 1);
}

static void choose_probes(struct qc_bpf *bpf, const struct qc_snapshot *snapshot)
{
	u64 packets = qc_queues_total(&snapshot->rx, QC_PACKETS).n;
	u64 unplaced = qc_probes_unplaced(&bpf->probes);
	u64 polls = qc_queues_total(&snapshot->rx, QC_POLLS).n;
	double often = OFTEN_PER_SECOND * qc_seconds(snapshot->clock_ns - bpf->clock_ns);
	bool all_known = true;
	unsigned int i;

	for (i = 0; i < (bpf->rx_queues ?: snapshot->rx.count) && i < QC_MAX_QUEUES; i++)
		all_known &= bpf->placed[i];
	if (unplaced != bpf->unplaced)
		qc_probes_learn(&bpf->probes, true);
	else if (bpf->clock_ns && (all_known || (double)qc_sub(packets, bpf->packets) > often))
		qc_probes_learn(&bpf->probes, false);
	qc_probes_step(&bpf->probes, (double)qc_sub(polls, bpf->polls) > often);
	bpf->clock_ns = snapshot->clock_ns;
	bpf->polls = polls;
	bpf->packets = packets;
	bpf->unplaced = unplaced;
}

int qc_bpf_read(struct qc_bpf *bpf, struct qc_snapshot *snapshot, const char *interface,
		struct qc_error *err)
{
	struct qc_link link;

	if (qc_counters_read(snapshot, &link, interface,
			     "the port has gained queues since the start", err))
		return -1;
	snapshot->estimated = !qc_queues_total(&snapshot->rx, QC_PACKETS).measured;
	if (fill_polls(bpf, snapshot)) {
		qc_snapshot_free(snapshot);
		return qc_no_memory(err);
	}
	choose_probes(bpf, snapshot);
	follow_port(bpf, &link, &snapshot->port);

	/* A count that comes late is a worse total than the estimate. */
	if (qc_nic_find(snapshot->port.driver)->lag_ms)
		snapshot->received = qc_no_value(NULL);
	snapshot->source = QC_SOURCE_BPF;
	snapshot->level = QC_LEVEL_FULL;
	snapshot->generation = bpf->generation;
	snapshot->tsc_khz = qc_value(bpf->probes.tsc_khz);
	snapshot->span_cycles = qc_value(bpf->probes.span_cycles);
	QC_TEXT_SET(snapshot->handler.name, bpf->function ?: "");
	return 0;
}

struct qc_bpf *qc_bpf_open(const struct qc_link *link, const char *function,
			   const struct qc_events_source *events, const char **unusable,
			   struct qc_error *err)
{
	struct qc_bpf *bpf = calloc(1, sizeof(*bpf));
	struct qc_port port = {};

	*unusable = "memory ran out";
	if (!bpf) {
		(void)qc_no_memory(err);
		return NULL;
	}
	qc_ethtool_port(&port, link->name);
	bpf->is_veth = qc_port_is_veth(&port);
	bpf->function = function;
	bpf->probes.events = events;
	bpf->generation = qc_read_clock(CLOCK_REALTIME);
	if (qc_probes_open(&bpf->probes, link, bpf->is_veth, function, err)) {
		*unusable = bpf->probes.unusable;
		qc_bpf_close(bpf);
		return NULL;
	}
	follow_port(bpf, link, &port);
	return bpf;
}

bool qc_bpf_has_fentry(const struct qc_bpf *bpf)
{
	return bpf->probes.has_fentry;
}

void qc_bpf_close(struct qc_bpf *bpf)
{
	if (bpf)
		qc_probes_close(&bpf->probes);
	free(bpf);
}
