// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <netinet/in.h>

#include "base/clock.h"
#include "base/file.h"
#include "cmd/latency/view.h"
#include "record/figures/cost.h"
#include "view/notes.h"

const char *const qc_quantile_names[] = { "p50", "p99", "max" };

static const char *queue_name(u16 queue)
{
	return queue == QC_NO_QUEUE ? "unknown" : qc_intern("%u", queue);
}

static const char *packet_label(const struct qc_packet_times *times)
{
	const struct qc_packet *packet = &times->packet;

	if (!packet->protocol)
		return "not IP";
	if (!packet->source_port && !packet->destination_port)
		return qc_intern("IP protocol %u", packet->protocol);
	return qc_intern("%s %u>%u", packet->protocol == IPPROTO_TCP ? "TCP" : "UDP",
			 packet->source_port, packet->destination_port);
}

/* Whose it was, and what became of it unless that was the usual. */
static const char *packet_outcome(const struct qc_packet_times *times)
{
	const struct qc_process *process = &times->process;

	if (!process->pid)
		return qc_latency_fate_names[times->fate];
	if (times->fate <= QC_FATE_COMPLETED)
		return qc_intern("%s[%u]", process->name, process->pid);
	return qc_intern("%s[%u], %s", process->name, process->pid,
			 qc_latency_fate_names[times->fate]);
}

static void head_stages(struct qc_table *table, const char *const *names)
{
	unsigned int i;

	for (i = 0; i < QC_LATENCY_STAGES; i++)
		if (names[i])
			qc_table_cell(table, "%s", names[i]);
}

static void add_queue(struct qc_table *table, const char *label,
		      const struct qc_latency_queue *queue, const char *const *names)
{
	unsigned int quantile, i;

	for (quantile = 0; quantile < QC_NR_QUANTILES; quantile++) {
		qc_table_line(table);
		qc_table_cell(table, "%s", quantile ? "" : label);
		qc_table_cell(table, "%s", qc_quantile_names[quantile]);
		for (i = 0; i < QC_LATENCY_STAGES; i++)
			if (names[i])
				qc_table_figure(table,
						qc_microseconds(queue->stage[i].figure[quantile]),
						1);
		if (!quantile)
			qc_table_figure(table, qc_figure((double)queue->stage[QC_TOTAL].packets),
					0);
	}
}

void qc_latency_queues(struct qc_table *table, const struct qc_latency *latency,
		       enum qc_direction direction)
{
	const struct qc_latency_direction *results = &latency->direction[direction];
	const char *const *names = qc_latency_stage_names[direction];
	unsigned int i;

	table->left = 2;
	qc_table_line(table);
	qc_table_cell(table, "%s: queue", qc_direction_names[direction]);
	qc_table_cell(table, "us");
	head_stages(table, names);
	qc_table_cell(table, "packets");
	if (results->nr_queues > 1)
		add_queue(table, "all", &results->all, names);
	for (i = 0; i < results->nr_queues; i++)
		add_queue(table, queue_name(results->queue[i].index), &results->queue[i], names);
}

void qc_latency_slowest(struct qc_table *table, const struct qc_latency *latency,
			enum qc_direction direction)
{
	const struct qc_latency_direction *results = &latency->direction[direction];
	const char *const *names = qc_latency_stage_names[direction];
	const struct qc_packet_times *times;
	unsigned int i;

	table->left = 2;
	qc_table_line(table);
	qc_table_cell(table, "slowest, us");
	qc_table_cell(table, "process");
	qc_table_cell(table, "queue");
	head_stages(table, names);
	for (times = results->slowest; times < results->slowest + results->nr_slowest; times++) {
		qc_table_line(table);
		qc_table_cell(table, "%s", packet_label(times));
		qc_table_cell(table, "%s", packet_outcome(times));
		qc_table_cell(table, "%s", queue_name(times->queue));
		for (i = 0; i < QC_LATENCY_STAGES; i++)
			if (names[i])
				qc_table_figure(table,
						qc_microseconds(qc_figure_of(times->stage[i])), 1);
	}
}

/* Neighbours that lack figures for one reason share a line. */
static void note_unmeasured(FILE *out, const struct qc_stage_times *stage, const char *const *names)
{
	const char *list = NULL, *why;
	unsigned int i;

	for (i = 0; i < QC_TOTAL; i++) {
		if (!names[i] || stage[i].packets)
			continue;
		why = qc_why(stage[i].figure[QC_P50].why);
		list = list ? qc_intern("%s, %s", list, names[i]) : names[i];
		if (names[i + 1] && !stage[i + 1].packets &&
		    !strcmp(why, qc_why(stage[i + 1].figure[QC_P50].why)))
			continue;
		qc_paragraph(out, "%s: not measured: %s.", list, why);
		list = NULL;
	}
}

static void note_partial(FILE *out, const struct qc_stage_times *stage, const char *const *names)
{
	const char *list = "";
	unsigned int i;

	for (i = 0; i < QC_TOTAL; i++)
		if (stage[i].packets && stage[i].packets < stage[QC_TOTAL].packets)
			list = qc_intern("%s, %s %" PRIu64, list, names[i], stage[i].packets);
	if (*list)
		qc_paragraph(out, "Packets that had the stage, where not all did:%s.", list + 1);
}

void qc_note_direction(FILE *out, const struct qc_latency_direction *results,
		       enum qc_direction direction)
{
	const char *list = "";
	unsigned int i;

	for (i = 0; i < QC_NR_LATENCY_FATES; i++)
		if (results->fate[i])
			list = qc_intern("%s, %" PRIu64 " %s", list, results->fate[i],
					 qc_latency_fate_names[i]);
	qc_paragraph(out, "Packets %s:%s.", qc_direction_names[direction],
		     *list ? list + 1 : " none was timed");
	if (results->unfinished)
		qc_paragraph(out,
			     "%" PRIu64
			     " more are in no figure: they were still queued after a second, or were freed unseen.",
			     results->unfinished);
	if (!*list)
		return;
	if (results->nr_queues && results->queue[results->nr_queues - 1].index == QC_NO_QUEUE)
		qc_paragraph(
			out,
			"Queue unknown: these packets' skbs named none. Some drivers record no queue, and some kernels clear a veth's.");
	note_unmeasured(out, results->all.stage, qc_latency_stage_names[direction]);
	note_partial(out, results->all.stage, qc_latency_stage_names[direction]);
}

static bool lacks_p99(const struct qc_latency_direction *results)
{
	unsigned int queue, i;

	for (queue = 0; queue < results->nr_queues; queue++)
		for (i = 0; i < QC_LATENCY_STAGES; i++) {
			const struct qc_stage_times *stage = &results->queue[queue].stage[i];

			if (stage->packets && !stage->figure[QC_P99].measured)
				return true;
		}
	return false;
}

void qc_note_sampling(FILE *out, const struct qc_latency *latency)
{
	double traced = qc_seconds(latency->traced), duration = qc_seconds(latency->duration);
	bool few = lacks_p99(&latency->direction[QC_IN]) || lacks_p99(&latency->direction[QC_OUT]);

	if (*latency->process)
		qc_paragraph(out, "Only the packets of process %s.", latency->process);
	if (latency->port_filter)
		qc_paragraph(out, "Only packets from or to port %u.", latency->port_filter);
	if (traced >= 0.99 * duration)
		qc_paragraph(out, "Traced throughout %.1f s.", duration);
	else
		qc_paragraph(out,
			     "Sampled: traced for %.3f of %.1f s, in %" PRIu64
			     " window%s. A slower packet may have passed between them; --budget widens them.",
			     traced, duration, latency->windows, latency->windows == 1 ? "" : "s");
	if (latency->overflows)
		qc_paragraph(out,
			     "The buffer filled %" PRIu64
			     " times, which loses the slowest packets first; narrow it with --port or --direction.",
			     latency->overflows);
	qc_paragraph(out,
		     "Percentiles are of single packets, within 3.2%%%s. Times include the probes' own.",
		     few ? "; p99 needs 100 packets" : "");
}

static int print_tables(FILE *out, const struct qc_latency *latency, enum qc_direction direction,
			struct qc_error *err)
{
	struct qc_table queues = {}, slowest = {};

	qc_latency_queues(&queues, latency, direction);
	if (qc_table_print(&queues, out, err))
		return -1;
	if (!latency->direction[direction].nr_slowest)
		return 0;
	qc_latency_slowest(&slowest, latency, direction);
	return qc_table_print(&slowest, out, err);
}

int qc_view_latency(FILE *out, const struct qc_latency *latency, struct qc_error *err)
{
	unsigned int i;

	qc_note_machine(out, QC_PATH("Latency on %s: ", latency->port.name), &latency->machine);
	for (i = 0; i < QC_NR_DIRECTIONS; i++) {
		const struct qc_latency_direction *results = &latency->direction[i];

		if (!results->watched)
			continue;
		if (results->nr_queues && print_tables(out, latency, i, err))
			return -1;
		fputc('\n', out);
		qc_note_direction(out, results, i);
	}
	fputc('\n', out);
	qc_note_sampling(out, latency);
	return qc_flush(out, err);
}
