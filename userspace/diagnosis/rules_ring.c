// SPDX-License-Identifier: GPL-2.0
/* Rules on packets for which a ring or the NIC's buffer had no room. */
#include <math.h>

#include "diagnosis/rules.h"

/* Any CPU takes this many packets a second. */
#define TRICKLE 10

/* Under overload most packets may be lost too, but many still come through. */
void qc_rule_queue_stalled(struct qc_case *c)
{
	u64 lost = qc_lost_at(c, QC_AT_RING) + qc_lost_at(c, QC_AT_NIC_BUFFER);
	double received = (double)c->received.n;
	struct qc_finding *finding;

	if (qc_is_totals(c) || !c->received.measured || lost < 3 || received * 9 > (double)lost ||
	    c->busy.x >= QC_LOADED || received > TRICKLE * (c->seconds ?: 1))
		return;
	finding = qc_report(c, QC_LIKELY);
	qc_tell_lines(finding, c, QC_AT_RING, QC_LOST);
	qc_tell_lines(finding, c, QC_AT_NIC_BUFFER, QC_LOST);
	qc_finding_evidence(finding, " %" PRIu64 " of the %" PRIu64 " new packets were lost", lost,
			    lost + c->received.n);
	if (c->seconds > 0)
		qc_finding_evidence(finding, ", at %.*f a second",
				    (double)lost < c->seconds ? 2 : 0, (double)lost / c->seconds);
	qc_finding_evidence(
		finding,
		". Nothing gives the ring its buffers back, so a larger ring or more CPU will not help.");
	qc_finding_fix(
		finding,
		"Suspect the driver, or a bypass reader such as netmap, PF_RING or AF_XDP that has stopped. To restart the rings, which interrupts the link: ");
	if (qc_is_freebsd(c))
		qc_finding_fix(finding, "ifconfig %s down; ifconfig %s up", c->port, c->port);
	else
		qc_finding_fix(finding, "ip link set %s down; ip link set %s up", c->port, c->port);
}

/* The queue whose ring has been fullest, if that was three quarters or more. */
static const struct qc_queue *fullest_ring(const struct qc_case *c)
{
	const struct qc_queue *fullest = NULL;
	unsigned int i;

	for (i = 0; i < c->sum->rx.count; i++) {
		const struct qc_queue *queue = &c->sum->rx.queue[i];
		u64 size = queue->gauge[QC_RING_SIZE].n;
		u64 peak = queue->gauge[QC_RING_PEAK].n;

		if (size && peak >= size - size / 4 && queue->count[QC_PACKETS].n &&
		    (!fullest || peak > fullest->gauge[QC_RING_PEAK].n))
			fullest = queue;
	}
	return fullest;
}

/*
 * Intel's NICs drop at a full ring only with several queues and pause off.
 * Otherwise the packet waits in the NIC's buffer, and holds up all behind it.
 */
static bool rings_block_buffer(const struct qc_case *c)
{
	if (c->sum->path == QC_PATH_DPDK)
		return true;
	return (qc_is_driver(c, "ixgbe") || qc_is_driver(c, "igb")) && !qc_fact(c, QC_FACT_VFS).n &&
	       (c->queues == 1 || qc_setting(c, QC_SET_TX_PAUSE).n);
}

static void tell_queue(struct qc_finding *finding, const struct qc_case *c)
{
	const struct qc_queue *full = fullest_ring(c);
	const struct qc_loss *loss, *worst = NULL;

	qc_for_each_loss(loss, &c->ledger)
		if (loss->kind == QC_PART && loss->place == QC_AT_RING &&
		    loss->n.n > (worst ? worst->n.n : 0))
			worst = loss;
	if (worst)
		qc_finding_evidence(finding, " Queue %" PRIu64 " lost most: %" PRIu64 ".",
				    worst->queue.n, worst->n.n);
	if (full)
		qc_finding_evidence(finding,
				    " Queue %u's ring has held %" PRIu64 " of %" PRIu64
				    " since its peak was reset.",
				    full->index, full->gauge[QC_RING_PEAK].n,
				    full->gauge[QC_RING_SIZE].n);
}

static void tell_bypass(struct qc_finding *finding, const struct qc_case *c)
{
	const struct qc_stat *driver = qc_stats_find(&c->sum->nic, "rx_packets");

	if (driver && c->received.n >= QC_ENOUGH_PACKETS && driver->n < c->received.n / 100)
		qc_finding_evidence(
			finding,
			" The driver saw only %" PRIu64
			", so a bypass reader such as netmap or PF_RING owns the rings, and it is that which falls behind.",
			driver->n);
}

static void advise_larger_ring(struct qc_finding *finding, const struct qc_case *c)
{
	u64 size = qc_setting(c, QC_SET_RX_RING).n;
	u64 max = qc_fact(c, QC_FACT_RX_RING_MAX).n;
	u64 larger = size < 256 ? 1024 : 4 * size;

	if (qc_is_freebsd(c))
		qc_finding_fix(finding, "set hw.bce.rx_pages=8 in /boot/loader.conf, and reboot");
	else if (c->sum->path == QC_PATH_DPDK)
		qc_finding_fix(finding, "give each queue more descriptors");
	else if (!size)
		qc_finding_fix(finding,
			       "raise the ring towards the limit in ethtool -g %s: ethtool -G %s rx N",
			       c->port, c->port);
	else if (max && size >= max)
		qc_finding_fix(finding,
			       "interrupt sooner, as the ring is at its limit of %" PRIu64 ": %s",
			       max, qc_coalescing_command(c, 10));
	else
		qc_finding_fix(finding,
			       "raise the ring from %" PRIu64 ": ethtool -G %s rx %" PRIu64, size,
			       c->port, max && larger > max ? max : larger);
}

static void advise(struct qc_finding *finding, const struct qc_case *c)
{
	const struct qc_finding *starved = qc_found(c, QC_FIND_ALLOC_FAILED, false);

	if (starved && starved->certainty != QC_POSSIBLE) {
		qc_finding_fix(
			finding,
			"Mend the failed allocations first. The ring ran empty because it was not refilled.");
		return;
	}
	if (c->busy.x >= QC_SATURATED - 10) {
		qc_finding_evidence(finding, " The busiest CPU spent %.0f%% of the time receiving.",
				    c->busy.x);
		qc_finding_fix(
			finding,
			"A larger ring would only delay the loss. Cut the work per packet, or spread it over more CPUs: %s %s",
			c->sum->path == QC_PATH_DPDK ? "add lcores for" : "qcycles sweep",
			c->sum->path == QC_PATH_DPDK ? "more queues" : c->port);
		return;
	}
	if (c->busy.measured) {
		qc_finding_evidence(
			finding,
			" No CPU spent more than %.0f%% of the time receiving, which points to bursts.",
			ceil(c->busy.x));
		qc_finding_fix(finding, "To take in the bursts, ");
	} else {
		qc_finding_fix(
			finding,
			"If a queue's CPU is full, spread the load or cut the work per packet. If the loss comes in bursts, ");
	}
	advise_larger_ring(finding, c);
}

static enum qc_certainty trust_in_place(const struct qc_case *c)
{
	return c->pasted && c->pasted->driver_guessed ? QC_LIKELY : QC_CERTAIN;
}

void qc_rule_ring_full(struct qc_case *c)
{
	struct qc_finding *finding;

	if (qc_found(c, QC_FIND_QUEUE_STALLED, false))
		return;
	if (qc_lost_at(c, QC_AT_RING)) {
		finding = qc_report_loss(c, trust_in_place(c), QC_AT_RING);
	} else if (qc_lost_at(c, QC_AT_NIC_BUFFER) && rings_block_buffer(c) &&
		   (fullest_ring(c) || c->busy.x >= QC_SATURATED)) {
		finding = qc_report_loss(c, QC_LIKELY, QC_AT_NIC_BUFFER);
		qc_finding_evidence(
			finding,
			" As this NIC is set up, a full ring backs up into its buffer, and the loss is counted there.");
	} else if (qc_ledger_at(&c->ledger, QC_AT_RING, QC_FAILURES).n) {
		finding = qc_report(c, QC_POSSIBLE);
		qc_tell_lines(finding, c, QC_AT_RING, QC_FAILURES);
		qc_finding_evidence(
			finding,
			" A packet found its ring full, and may have waited and come through.");
	} else {
		return;
	}
	tell_queue(finding, c);
	tell_bypass(finding, c);
	advise(finding, c);
}

void qc_rule_nic_buffer_full(struct qc_case *c)
{
	struct qc_finding *finding;

	if (!qc_lost_at(c, QC_AT_NIC_BUFFER) || qc_found(c, QC_FIND_QUEUE_STALLED, false))
		return;
	finding = qc_report_loss(c, trust_in_place(c), QC_AT_NIC_BUFFER);
	if (qc_is_freebsd(c)) {
		qc_finding_fix(
			finding,
			"This is the controller's own memory, so more mbufs or a larger ring will not help. Check the width of its link, or lower the packet rate: pciconf -lc");
	} else if (rings_block_buffer(c) && c->sum->path != QC_PATH_DPDK && c->queues > 1) {
		qc_finding_evidence(finding,
				    " Pause is on, so one full ring holds up every queue.");
		qc_finding_fix(
			finding,
			"Let each ring drop only its own excess, and diagnose again: ethtool -A %s autoneg off rx off tx off",
			c->port);
	} else if (rings_block_buffer(c)) {
		qc_finding_fix(
			finding,
			"A full ring holds up the buffer behind it, so empty the rings faster. If they are not full, check the PCIe link: lspci -vv | grep Lnk");
	} else {
		qc_finding_fix(
			finding,
			"The bus is too slow, or on some NICs with pause on or one queue, a full ring holds up the buffer. To tell which: ethtool -a %s; ethtool -l %s; lspci -vv | grep Lnk",
			c->port, c->port);
	}
}
