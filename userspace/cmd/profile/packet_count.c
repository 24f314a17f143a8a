// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "cmd/profile/packet_count.h"

#define NO_PORT "no interface was named; name one to have figures per packet"

static int try_source(struct qc_packet_count *count, const char *interface, const char *name,
		      struct qc_error *err)
{
	/* The hooks know their CPUs. The others go by the interrupts. */
	struct qc_source_options options = {
		.source = name,
		.platform = !name || strcmp(name, "hooks") != 0,
	};

	qc_packet_count_close(count);
	count->source = qc_source_open(interface, &options, err);
	return count->source ? qc_source_read(count->source, &count->latest, err) : -1;
}

static bool counts_by_queue(const struct qc_snapshot *snapshot)
{
	return snapshot->level != QC_LEVEL_OFF && snapshot->scope == QC_SCOPE_PATH &&
	       qc_queues_total(&snapshot->rx, QC_PACKETS).measured;
}

/* BPF's probes would be in the profile, so it comes after the counters. */
int qc_packet_count_open(struct qc_packet_count *count, const char *interface, const char *source,
			 struct qc_error *err)
{
	static const char *const names[] = { "hooks", "counters", "bpf" };
	size_t i;

	for (i = 0; !source && i < QC_ARRAY_SIZE(names); i++)
		if (!try_source(count, interface, names[i], err) && counts_by_queue(&count->latest))
			return 0;
	return try_source(count, interface, source ?: "counters", err);
}

static struct qc_value packets_sent(const struct qc_snapshot *snapshot)
{
	const struct qc_stat *stat = qc_stats_find(&snapshot->netdev, "tx_packets");

	return stat ? qc_value(stat->n) : qc_no_value(NULL);
}

static bool read_port(struct qc_packet_count *count, struct qc_snapshot *snapshot)
{
	struct qc_error err;

	if (!count->source || count->broken)
		return false;
	if (qc_source_read(count->source, snapshot, &err))
		count->broken = qc_intern("%s", err.text);
	return !count->broken;
}

u64 qc_packet_count_begin(struct qc_packet_count *count)
{
	struct qc_snapshot snapshot;

	if (!read_port(count, &snapshot))
		return qc_now();
	qc_snapshot_move(&count->latest, &snapshot);
	count->sent = packets_sent(&count->latest);
	return count->latest.clock_ns;
}

static struct qc_value cpu_of(const struct qc_snapshot *snapshot, const struct qc_queue *queue)
{
	if (queue->gauge[QC_CPU].measured)
		return queue->gauge[QC_CPU];
	if (snapshot->platform.fact[QC_FACT_THREADED].n)
		return qc_no_value(NULL);
	return qc_queue_fact(&snapshot->platform, queue->index, QC_QUEUE_IRQ_CPU);
}

static void place_queue(struct qc_packet_count *count, const struct qc_snapshot *now,
			const struct qc_queue *queue)
{
	const struct qc_queue *was = qc_queues_find(&count->latest.rx, queue->index);
	struct qc_value cpu = cpu_of(now, queue);
	struct qc_value *known = &count->cpu[queue->index];

	if (!queue->count[QC_PACKETS].measured)
		count->unplaced = "the driver has no counters for its queues; try --source bpf";
	if (!was || was->count[QC_PACKETS].n == queue->count[QC_PACKETS].n)
		return;
	if (!cpu.measured || cpu.n >= QC_MAX_CPUS)
		count->unplaced =
			qc_intern("the CPU that polls queue %u is not known; try --source bpf",
				  queue->index);
	else if (known->measured && known->n != cpu.n)
		count->unplaced = qc_intern(
			"queue %u moved to another CPU; pin its interrupt, and stop irqbalance",
			queue->index);
	*known = cpu;
}

u64 qc_packet_count_step(struct qc_packet_count *count)
{
	struct qc_snapshot snapshot;
	struct qc_error err;
	unsigned int i;

	if (!read_port(count, &snapshot))
		return qc_now();
	if (qc_interval_add(&count->interval, &count->latest, &snapshot, &err))
		count->broken = "out of memory";
	/* The samples of a step that is left out would have no packets. */
	count->broken = count->broken ?: count->interval.skipped_why;
	for (i = 0; i < snapshot.rx.count; i++)
		place_queue(count, &snapshot, &snapshot.rx.queue[i]);
	qc_snapshot_move(&count->latest, &snapshot);
	return count->latest.clock_ns;
}

static int fill_queues(const struct qc_packet_count *count, const struct qc_row *row,
		       struct qc_hotspots *hot)
{
	unsigned int i;

	for (i = 0; i < row->nr_queues; i++) {
		const struct qc_queue_row *line = &row->queue[i];
		u64 packets = (u64)line->figure[QC_FIG_PACKETS].x;
		struct qc_hot_queue *queue;

		if (!packets || !count->cpu[line->index].measured)
			continue;
		queue = qc_array_add(hot, queue, nr_queues);
		if (!queue)
			return -1;
		*queue = (struct qc_hot_queue){ line->index, count->cpu[line->index].n, packets };
	}
	if (!hot->nr_queues)
		hot->no_queues = "no queue had packets; run it under traffic";
	return 0;
}

static int fill_received(const struct qc_packet_count *count, struct qc_hotspots *hot,
			 struct qc_error *err)
{
	struct qc_figure packets;
	struct qc_row row;
	int ret = 0;

	if (qc_row_of_interval(&row, &count->interval, err))
		return -1;
	packets = row.figure[QC_FIG_PACKETS];
	if (packets.measured)
		hot->packets = qc_value((u64)packets.x);
	else
		hot->packets = qc_no_value(qc_why(row.absent ?: packets.why));
	hot->no_queues = hot->packets.why ?: count->unplaced;
	if (!hot->no_queues && fill_queues(count, &row, hot))
		ret = qc_no_memory(err);
	if (row.estimated)
		qc_profile_note(&hot->run,
				"The queues' packets are estimates, not the driver's own counts.");
	qc_row_free(&row);
	return ret;
}

static void fill_sent(const struct qc_packet_count *count, struct qc_hotspots *hot)
{
	struct qc_value sent = packets_sent(&count->latest);

	hot->no_queues = "only received packets have queues; leave out --sent";
	if (sent.measured && count->sent.measured && sent.n >= count->sent.n)
		hot->packets = qc_value(sent.n - count->sent.n);
	else
		hot->packets = qc_no_value("the count of sent packets was reset");
}

int qc_packet_count_fill(const struct qc_packet_count *count, struct qc_hotspots *hot,
			 struct qc_error *err)
{
	const char *broken = count->source ? count->broken : NO_PORT;

	hot->port = count->latest.port;
	if (count->latest.source == QC_SOURCE_BPF)
		qc_profile_note(
			&hot->run,
			"BPF counted the packets, and its probes are in the profile, under bpf_trace_run.");
	if (broken) {
		hot->packets = qc_no_value(broken);
		hot->no_queues = broken;
	} else if (hot->sent) {
		fill_sent(count, hot);
	} else {
		return fill_received(count, hot, err);
	}
	return 0;
}

void qc_packet_count_close(struct qc_packet_count *count)
{
	qc_source_close(count->source);
	count->source = NULL;
	qc_snapshot_free(&count->latest);
	qc_interval_free(&count->interval);
}
