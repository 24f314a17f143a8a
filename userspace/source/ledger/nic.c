// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "nic/nic.h"
#include "source/ledger/nic.h"

/* Stands for every driver that the table lacks. */
static const struct qc_nic_counter damaged[] = {
	{ "rx_crc_errors", QC_AT_WIRE, QC_LOST, QC_OF_NETDEV, NULL },
	{ "rx_length_errors", QC_AT_WIRE, QC_LOST, QC_OF_NETDEV, NULL },
	{},
};

static const struct qc_stats *home(const struct qc_snapshot *snapshot,
				   const struct qc_nic_counter *counter)
{
	return counter->flags & QC_OF_NETDEV ? &snapshot->netdev : &snapshot->nic;
}

static bool is_drop(const struct qc_nic_counter *counter)
{
	return counter->kind == QC_LOST && counter->place >= QC_AT_NIC_BUFFER;
}

static const char *absence(const struct qc_nic_counter *counter, const char *name)
{
	if (!is_drop(counter) || counter->flags & QC_OPTIONAL)
		return NULL;
	return qc_intern("there is no counter %s", name);
}

/*
 * Drivers put the same frames in two or three of these, so only the largest
 * counts. rx_dropped is left out: the stack adds frames that were received.
 */
static struct qc_value netdev_overruns(const struct qc_stats *netdev)
{
	static const char *const names[] = { "rx_missed_errors", "rx_fifo_errors",
					     "rx_over_errors" };
	u64 most = 0;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(names); i++) {
		const struct qc_stat *stat = qc_stats_find(netdev, names[i]);

		if (!stat)
			return qc_no_value(NULL);
		most = stat->n > most ? stat->n : most;
	}
	return qc_value(most);
}

/* Says in @total whether the driver counts by queue. */
static int add_parts(struct qc_ledger *ledger, const struct qc_stats *stats, const char *pattern,
		     struct qc_loss *total)
{
	struct qc_loss part = *total;
	unsigned int i;

	part.kind = QC_PART;
	part.in_dropped = false;
	for (i = 0; i < stats->count; i++) {
		if (!qc_nic_match(pattern, stats->stat[i].name, &part.queue) ||
		    !part.queue.measured || part.queue.n >= QC_MAX_QUEUES)
			continue;
		total->by_queue = true;
		part.n = qc_value(stats->stat[i].n);
		if (part.n.n && !qc_ledger_find(ledger, &part) && !qc_ledger_insert(ledger, &part))
			return -1;
	}
	return 0;
}

static int add_line(struct qc_snapshot *snapshot, const struct qc_nic *nic,
		    const struct qc_nic_counter *counter)
{
	const struct qc_stats *stats = home(snapshot, counter);
	struct qc_ledger *ledger = &snapshot->ledger;
	char other[QC_NAME_SIZE];
	struct qc_loss loss = {
		.place = counter->place,
		.kind = counter->kind,
		.wraps32 = nic->wraps32,
		.in_dropped = counter->flags & QC_IN_DROPPED,
	};

	loss.n = qc_nic_sum(stats, counter->pattern, loss.name);
	if (!loss.n.measured) {
		if (!ledger->unseen[loss.place])
			ledger->unseen[loss.place] = absence(counter, loss.name);
		return 0;
	}
	if (counter->less)
		loss.n.n = qc_sub(loss.n.n, qc_nic_sum(stats, counter->less, other).n);
	else if (is_drop(counter) && add_parts(ledger, stats, counter->pattern, &loss))
		return -1;
	return qc_ledger_insert(ledger, &loss) ? 0 : -1;
}

int qc_nic_fill_ledger(struct qc_snapshot *snapshot)
{
	const struct qc_nic *nic = qc_nic_find(snapshot->port.driver);
	const struct qc_nic_counter *counter = nic->counters ?: damaged;
	const struct qc_stat *dropped = qc_stats_find(&snapshot->netdev, "rx_dropped");
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_loss overruns = { .place = QC_AT_NIC,
				    .name = "netdev_overruns",
				    .n = netdev_overruns(&snapshot->netdev) };

	ledger->unseen[QC_AT_RING] = nic->drops_unseen;
	if (dropped)
		ledger->dropped = qc_value(dropped->n);
	for (; counter->pattern; counter++)
		if (add_line(snapshot, nic, counter))
			return -1;
	if (nic->counters || !overruns.n.measured)
		return 0;
	return qc_ledger_insert(ledger, &overruns) ? 0 : -1;
}
