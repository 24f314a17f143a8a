// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/capture/counts.h"
#include "record/codec.h"
#include "record/recording.h"

const char *const qc_fate_names[QC_NR_FATES] = {
	[QC_FATE_WRITTEN] = "written",	   [QC_FATE_MERGED] = "merged",
	[QC_FATE_FILTERED] = "filtered",   [QC_FATE_AFTER_LIMIT] = "after_limit",
	[QC_FATE_RING_FULL] = "ring_full", [QC_FATE_UNWRITTEN] = "unwritten",
};

struct qc_tally_port *qc_tally_add_port(struct qc_tally *tally, const char *name,
					unsigned int queues)
{
	struct qc_tally_port *port = &tally->port[tally->nr_ports];

	if (tally->nr_ports == QC_RING_MAX_PORTS)
		return NULL;
	port->queue = calloc(queues, sizeof(*port->queue));
	if (!port->queue)
		return NULL;
	QC_TEXT_SET(port->name, name);
	port->nr_queues = queues;
	port->active_queues = queues;
	tally->nr_ports++;
	return port;
}

void qc_tally_free(struct qc_tally *tally)
{
	unsigned int i;

	for (i = 0; i < tally->nr_ports; i++) {
		free(tally->port[i].queue);
		qc_stats_free(&tally->port[i].drops);
	}
	memset(tally, 0, sizeof(*tally));
}

static void add_fates(struct qc_fates *sum, const struct qc_fates *more)
{
	unsigned int fate;

	for (fate = 0; fate < QC_NR_FATES; fate++)
		sum->n[fate] += more->n[fate];
}

static u64 sum_from(const struct qc_fates *fates, unsigned int fate)
{
	u64 sum = 0;

	for (; fate < QC_NR_FATES; fate++)
		sum += fates->n[fate];
	return sum;
}

u64 qc_fates_received(const struct qc_fates *fates)
{
	return sum_from(fates, 0);
}

u64 qc_fates_lost(const struct qc_fates *fates)
{
	return sum_from(fates, QC_FATE_RING_FULL);
}

struct qc_fates qc_tally_port_fates(const struct qc_tally_port *port)
{
	struct qc_fates sum = {};
	unsigned int i;

	for (i = 0; i < port->nr_queues; i++)
		add_fates(&sum, &port->queue[i]);
	return sum;
}

u64 qc_tally_port_drops(const struct qc_tally_port *port)
{
	unsigned int i;
	u64 sum = 0;

	for (i = 0; i < port->drops.count; i++)
		sum += port->drops.stat[i].n;
	return sum;
}

struct qc_fates qc_tally_fates(const struct qc_tally *tally)
{
	struct qc_fates sum = {};
	unsigned int i;

	for (i = 0; i < tally->nr_ports; i++) {
		struct qc_fates fates = qc_tally_port_fates(&tally->port[i]);

		add_fates(&sum, &fates);
	}
	return sum;
}

u64 qc_tally_drops(const struct qc_tally *tally)
{
	unsigned int i;
	u64 sum = 0;

	for (i = 0; i < tally->nr_ports; i++)
		sum += qc_tally_port_drops(&tally->port[i]);
	return sum;
}

bool qc_tally_shows(const struct qc_tally_port *port, unsigned int queue)
{
	return queue < port->active_queues || qc_fates_received(&port->queue[queue]);
}

static json_t *put_fates(json_t *json, const struct qc_fates *fates)
{
	unsigned int fate;

	qc_json_put(json, "received", qc_json_u64(qc_fates_received(fates)));
	for (fate = 0; fate < QC_NR_FATES; fate++)
		qc_json_put(json, qc_fate_names[fate], qc_json_u64(fates->n[fate]));
	return json;
}

/* Where some drops cannot be seen, neither total is known. */
static void put_totals(json_t *json, const struct qc_fates *fates, u64 drops, const char *unseen)
{
	struct qc_value offered = qc_value(qc_fates_received(fates) + drops);
	struct qc_value lost = qc_value(qc_fates_lost(fates) + drops);

	qc_put_value(json, "offered", unseen ? qc_no_value(unseen) : offered);
	qc_put_value(json, "lost", unseen ? qc_no_value(unseen) : lost);
	put_fates(json, fates);
}

static json_t *port_json(const struct qc_tally_port *port)
{
	json_t *json = json_pack("{ss,sb}", "interface", port->name, "gone", port->gone);
	struct qc_fates fates = qc_tally_port_fates(port);
	json_t *queues = json_array();
	unsigned int i;

	put_totals(json, &fates, qc_tally_port_drops(port), port->drops_unseen);
	qc_json_put(json, "drops", qc_stats_json(&port->drops));
	qc_json_put(json, "drops_lag_ms", qc_json_u64(port->lag_ms));
	for (i = 0; i < port->nr_queues; i++)
		if (qc_tally_shows(port, i))
			qc_json_append(queues,
				       put_fates(json_pack("{si}", "queue", i), &port->queue[i]));
	qc_json_put(json, "queues", queues);
	return json;
}

json_t *qc_tally_json(const struct qc_tally *tally)
{
	json_t *json = json_pack("{si,ss?,ss?}", "format", QC_FORMAT, "environment",
				 tally->environment, "path", tally->path);
	struct qc_fates fates = qc_tally_fates(tally);
	json_t *ports = json_array();
	const char *unseen = NULL;
	unsigned int i;

	for (i = 0; i < tally->nr_ports; i++) {
		qc_json_append(ports, port_json(&tally->port[i]));
		unseen = unseen ?: tally->port[i].drops_unseen;
	}
	qc_json_put(json, "seconds", qc_json_number(tally->seconds));
	qc_json_put(json, "files", qc_json_u64(tally->files));
	qc_json_put(json, "file_bytes", qc_json_u64(tally->file_bytes));
	put_totals(json, &fates, qc_tally_drops(tally), unseen);
	qc_json_put(json, "ports", ports);
	return json;
}
