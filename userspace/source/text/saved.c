// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "nic/nic.h"
#include "source/ledger/nic.h"
#include "source/text/saved.h"

#define NOT_SAVED "the saved text does not have it"

/* If @text is @prefix and a number below @limit, returns what follows. */
static const char *after_number(const char *text, const char *prefix, unsigned long limit,
				unsigned int *number)
{
	size_t length = strlen(prefix);
	unsigned long value;
	char *end;

	if (strncmp(text, prefix, length) || !isdigit((unsigned char)text[length]))
		return NULL;
	value = strtoul(text + length, &end, 10);
	*number = value;
	return value < limit ? end : NULL;
}

/* Returns the name without the port's prefix. */
static const char *split_name(const char *name, unsigned int *port)
{
	const char *rest = after_number(name, "dev.bce.", QC_SAVED_ETHTOOL, port);

	if (rest && *rest == '.')
		return rest + 1;
	*port = QC_SAVED_ETHTOOL;
	return name;
}

u64 qc_saved_ports(const struct qc_paste *paste)
{
	unsigned int i, port;
	u64 ports = 0;

	for (i = 0; i < paste->counters.count; i++) {
		const char *name = split_name(paste->counters.stat[i].name, &port);

		if (port != QC_SAVED_ETHTOOL || !strncmp(name, "rx", 2))
			ports |= 1ULL << port;
	}
	return ports;
}

const struct qc_stat *qc_saved_find(const struct qc_paste *paste, unsigned int port,
				    const char *name)
{
	return qc_paste_find(paste, port == QC_SAVED_ETHTOOL ?
					    name :
					    QC_PATH("dev.bce.%u.%s", port, name));
}

static struct qc_queue *get_queue(struct qc_queues *queues, unsigned int index)
{
	struct qc_queue *queue = qc_queues_find(queues, index);
	unsigned int i;

	if (queue)
		return queue;
	queue = qc_queues_get(queues, index);
	for (i = 0; queue && i < QC_NR_COUNTERS; i++)
		queue->count[i] = qc_no_value(NOT_SAVED);
	for (i = 0; queue && i < QC_NR_GAUGES; i++)
		queue->gauge[i] = qc_no_value(NOT_SAVED);
	return queue;
}

static int set_count(struct qc_queues *queues, unsigned int index, enum qc_counter counter, u64 n)
{
	struct qc_queue *queue = get_queue(queues, index);

	if (queue)
		queue->count[counter] = qc_value(n);
	return queue ? 0 : -1;
}

static int take_ethtool(struct qc_snapshot *snapshot, const char *name, u64 n)
{
	static const char *const suffixes[QC_NR_COUNTERS] = {
		[QC_BUSY_CYCLES] = "_q_cycles",
		[QC_PACKETS] = "_q_cycles_pkts",
		[QC_POLLS] = "_q_cycles_polls",
		[QC_EMPTY_CYCLES] = "_q_cycles_empty",
	};
	bool tx = name[0] == 't';
	unsigned int index, i;

	name = after_number(name, tx ? "tx_queue_" : "rx_queue_", QC_MAX_QUEUES, &index);
	for (i = 0; name && i < QC_NR_COUNTERS; i++)
		if (suffixes[i] && !strcmp(name, suffixes[i]))
			return set_count(tx ? &snapshot->tx : &snapshot->rx, index, i, n);
	return 0;
}

/* @name follows "q_cycles.", and is as in debugfs for the one queue. */
static int take_bce(struct qc_snapshot *snapshot, const char *name, u64 n)
{
	struct qc_queue *queue = get_queue(&snapshot->rx, 0);
	int i = qc_name_index(qc_gauge_names, QC_NR_GAUGES, name);

	if (!queue)
		return -1;
	if (i >= 0)
		queue->gauge[i] = qc_value(n);
	for (i = 0; i < QC_NR_COUNTERS; i++)
		if (!strcmp(name, qc_counter_name(i)))
			queue->count[i] = qc_value(n);

	if (!strcmp(name, "tsc_khz"))
		snapshot->tsc_khz = qc_value(n);
	else if (!strcmp(name, "generation"))
		snapshot->generation = n;
	else if (!strcmp(name, "tx_packets"))
		return set_count(&snapshot->tx, 0, QC_PACKETS, n);
	else if (!strcmp(name, "tx_cycles"))
		return set_count(&snapshot->tx, 0, QC_BUSY_CYCLES, n);
	return 0;
}

int qc_saved_take_cycles(struct qc_snapshot *snapshot, const char *name, u64 n)
{
	static const char bce[] = "q_cycles.";

	if (strncmp(name, bce, strlen(bce)))
		return take_ethtool(snapshot, name, n);
	return take_bce(snapshot, name + strlen(bce), n);
}

static int take_counter(struct qc_snapshot *snapshot, const char *name, u64 n)
{
	if (strstr(name, "q_cycles"))
		return qc_saved_take_cycles(snapshot, name, n);
	return qc_stats_add(&snapshot->nic, name, n) ? 0 : -1;
}

static void name_port(struct qc_snapshot *snapshot, unsigned int port)
{
	if (port == QC_SAVED_ETHTOOL) {
		snapshot->path = QC_PATH_KERNEL;
		QC_TEXT_SET(snapshot->port.driver, qc_nic_recognise(&snapshot->nic));
		QC_TEXT_SET(snapshot->port.name, "ethtool");
	} else {
		snapshot->path = QC_PATH_STACK;
		QC_TEXT_SET(snapshot->port.driver, "bce");
		QC_TEXT_SET(snapshot->port.name, QC_PATH("bce%u", port));
	}
}

int qc_saved_snapshot(struct qc_snapshot *snapshot, const struct qc_paste *paste, unsigned int port,
		      struct qc_error *err)
{
	unsigned int i, owner;

	snapshot->level = QC_LEVEL_POLL;
	for (i = 0; i < paste->counters.count; i++) {
		const struct qc_stat *stat = &paste->counters.stat[i];
		const char *name = split_name(stat->name, &owner);

		if (owner == port && take_counter(snapshot, name, stat->n))
			return qc_no_memory(err);
	}
	name_port(snapshot, port);
	if (qc_nic_fill_drops(snapshot))
		return qc_no_memory(err);
	if (!snapshot->drops.count && !snapshot->drops_unseen)
		snapshot->drops_unseen =
			"the saved text has no drop counter of a driver that qcycles knows";
	return 0;
}
