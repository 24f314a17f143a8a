// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "nic/nic.h"
#include "source/counters/counters.h"
#include "source/ledger/nic.h"
#include "sys/ethtool_groups.h"
#include "sys/qstats.h"

#define NEVER_COUNTED "the driver has no entry, and nothing shows that it counts a full ring"

static const struct qc_stats *home(const struct qc_snapshot *snapshot,
				   const struct qc_nic_counter *counter)
{
	return counter->flags & QC_OF_NETDEV ? &snapshot->netdev : &snapshot->nic;
}

static bool is_drop(const struct qc_nic_counter *counter)
{
	return counter->kind == QC_LOST && counter->place >= QC_AT_NIC_BUFFER &&
	       counter->place <= QC_AT_DRIVER;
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

static bool applies(const struct qc_nic_counter *counter, const struct qc_stats *stats)
{
	for (size_t i = 0; i < QC_ARRAY_SIZE(counter->needs) && counter->needs[i]; i++)
		if (!qc_nic_sum_all(stats, counter->needs[i]).measured)
			return false;
	return !qc_nic_sum_all(stats, counter->unless).measured;
}

static u64 held_for_others(const struct qc_nic_counter *counter, const struct qc_stats *stats)
{
	char name[QC_NAME_SIZE];
	u64 sum = 0;

	for (size_t i = 0; i < QC_ARRAY_SIZE(counter->less) && counter->less[i]; i++)
		sum += qc_nic_sum(stats, counter->less[i], name).n;
	return sum;
}

static int add_line(struct qc_snapshot *snapshot, const struct qc_nic *nic,
		    const struct qc_nic_counter *counter)
{
	const struct qc_stats *stats = home(snapshot, counter);
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_loss loss = {
		.place = counter->place,
		.kind = counter->kind,
		.wraps32 = nic->wraps32,
		.in_dropped = counter->flags & QC_IN_DROPPED,
		.holds = counter->flags & (QC_HOLDS_XDP_ABORTED | QC_HOLDS_XDP_FAILED),
	};

	if (!applies(counter, &snapshot->nic))
		return 0;
	loss.n = qc_nic_sum(stats, counter->pattern, loss.name);
	if (!loss.n.measured) {
		if (!ledger->unseen[loss.place])
			ledger->unseen[loss.place] = absence(counter, loss.name);
		return 0;
	}
	if (counter->flags & QC_16_BITS && loss.n.n)
		ledger->unseen[loss.place] = qc_intern("%s has 16 bits, and may have wrapped",
						       loss.name);
	if (*counter->less)
		loss.n.n = qc_sub(loss.n.n, held_for_others(counter, stats));
	else if (is_drop(counter) && add_parts(ledger, stats, counter->pattern, &loss))
		return -1;
	return qc_ledger_insert(ledger, &loss) ? 0 : -1;
}

/*
 * For a driver without an entry. Every interface has these statistics, and many
 * drivers never fill them, so a 0 there shows nothing.
 */
static int add_overruns(struct qc_snapshot *snapshot, struct qc_value of_netlink)
{
	struct qc_ledger *ledger = &snapshot->ledger;
	struct qc_loss overruns = { .place = QC_AT_NIC,
				    .name = "netdev_overruns",
				    .n = netdev_overruns(&snapshot->netdev) };

	if (of_netlink.measured) {
		if (overruns.n.n > of_netlink.n)
			ledger->unseen[QC_AT_NIC_BUFFER] =
				"ip -s -s link has more overruns than netlink, and they may overlap";
		return 0;
	}
	if (!overruns.n.n)
		ledger->unseen[QC_AT_RING] = NEVER_COUNTED;
	return !overruns.n.measured || qc_ledger_insert(ledger, &overruns) ? 0 : -1;
}

int qc_nic_fill_ledger(struct qc_snapshot *snapshot)
{
	const struct qc_nic *nic = qc_nic_find(snapshot->port.driver);
	const struct qc_stat *dropped = qc_stats_find(&snapshot->netdev, "rx_dropped");
	const struct qc_nic_counter *counter;
	char name[QC_NAME_SIZE];
	struct qc_value overruns = qc_nic_sum(&snapshot->nic, QC_HW_OVERRUNS, name);

	snapshot->ledger.unseen[QC_AT_RING] = overruns.measured ? NULL : nic->drops_unseen;
	if (dropped)
		snapshot->ledger.dropped = qc_value(dropped->n);
	for (counter = qc_nic_counters(nic); counter->pattern; counter++)
		if (add_line(snapshot, nic, counter))
			return -1;
	return nic->counters ? 0 : add_overruns(snapshot, overruns);
}

int qc_nic_add_groups(struct qc_snapshot *snapshot)
{
	const struct qc_nic_counter *counter;

	for (counter = qc_standard_counters; counter->pattern; counter++)
		if (counter->flags & QC_OF_GROUPS && add_line(snapshot, qc_nic_find(""), counter))
			return -1;
	return 0;
}

static bool uses(const struct qc_nic *nic, unsigned int flag)
{
	const struct qc_nic_counter *counter = qc_nic_counters(nic);

	while (counter->pattern && !(counter->flags & flag))
		counter++;
	return counter->pattern;
}

/* A device of software hands each packet straight to the stack. */
static bool has_ring(const struct qc_nic *nic, const struct qc_port *port,
		     const struct qc_link *link)
{
	if (nic->ring_needs_napi)
		return link->has_native_xdp || port->setting[QC_SET_GRO].n;
	return nic->counters || !qc_port_is_virtual(port) ||
	       !(*link->kind || link->flags & IFF_LOOPBACK);
}

int qc_nic_read_ledger(struct qc_snapshot *snapshot, const struct qc_link *link)
{
	const struct qc_nic *nic = qc_nic_find(snapshot->port.driver);
	bool ring = has_ring(nic, &snapshot->port, link);

	if (ring && uses(nic, QC_OF_QSTATS) && qc_qstats_drops(&snapshot->nic, link->index))
		return -1;
	if (ring && uses(nic, QC_OF_GROUPS) && qc_ethtool_groups(&snapshot->nic, link->index))
		return -1;
	if (qc_nic_fill_ledger(snapshot))
		return -1;
	if (!ring)
		snapshot->ledger.unseen[QC_AT_RING] = NULL;
	return 0;
}
