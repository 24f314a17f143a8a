// SPDX-License-Identifier: GPL-2.0
/* Rules on the NIC's own counters, other than those of overflow. */
#include "diagnosis/rules.h"
#include "record/indicators.h"

#define MIN_PAUSES 10

/* The two are not read at one instant, so they may differ a little. */
void qc_rule_counter_artefact(struct qc_case *c)
{
	const struct qc_stat *broadcasts = qc_sign(&c->sum->nic, QC_SIGN_BROADCASTS);
	struct qc_finding *finding;
	struct qc_loss *loss;

	qc_for_each_loss(loss, &c->ledger) {
		if (strcmp(loss->name, "rx_fw_discards") || !broadcasts || loss->n.n < 5 ||
		    qc_distance(loss->n.n, broadcasts->n) > loss->n.n / 200)
			continue;
		loss->kind = QC_HARMLESS;
		finding = qc_report(c, QC_LIKELY);
		qc_finding_evidence(
			finding,
			"rx_fw_discards %s %" PRIu64 ", and %s %s %" PRIu64
			". The firmware sends a copy of each broadcast to an iSCSI ring that nothing reads, and counts that copy.",
			qc_count_verb(c), loss->n.n, broadcasts->name, qc_count_verb(c),
			broadcasts->n);
		qc_finding_fix(
			finding,
			"None is needed, as no packet is lost. The two should go on rising together: ethtool -S %s | grep -E 'bcast|fw_discards'",
			c->port);
	}
}

void qc_rule_alloc_failed(struct qc_case *c)
{
	const struct qc_stat *no_mbuf = qc_sign(&c->sum->nic, QC_SIGN_NO_MBUF);
	u64 failures = qc_lost_at(c, QC_AT_ALLOCATION) + (no_mbuf ? no_mbuf->n : 0) +
		       qc_ledger_at(&c->ledger, QC_AT_ALLOCATION, QC_FAILURES).n;
	struct qc_finding *finding;

	if (!failures)
		return;
	/* A few failures do not explain a great many drops. */
	finding = qc_report(c, failures < qc_overflowed(c) / 1000 ? QC_POSSIBLE : QC_CERTAIN);
	qc_tell_lines(finding, c, QC_AT_ALLOCATION, QC_LOST);
	qc_tell_lines(finding, c, QC_AT_ALLOCATION, QC_FAILURES);
	if (no_mbuf)
		qc_finding_evidence(finding, "%s rose by %" PRIu64 ".", no_mbuf->name, no_mbuf->n);
	qc_finding_evidence(finding,
			    qc_overflowed(c) ?
				    " A ring that is not refilled drops packets, whatever its size." :
				    " A failure need not have cost a packet.");
	if (c->sum->path == QC_PATH_DPDK)
		qc_finding_fix(finding,
			       "Make the mbuf pool larger, or find what does not free its mbufs.");
	else if (qc_is_freebsd(c))
		qc_finding_fix(
			finding,
			"See which buffers ran out, and raise their limit under kern.ipc: netstat -m");
	else
		qc_finding_fix(finding,
			       "Keep more memory free for interrupts: sysctl vm.min_free_kbytes=%" PRIu64
			       ". To confirm: dmesg | grep 'allocation failure'",
			       2 * qc_fact(c, QC_FACT_MIN_FREE_KBYTES).n ?: 262144);
}

static void tell_zone(struct qc_finding *finding, const struct qc_case *c,
		      const struct qc_mbuf_zone *zone)
{
	qc_finding_evidence(finding,
			    "%snetstat -m shows %" PRIu64 " requests denied under kern.ipc.%s%s.",
			    *finding->evidence ? " " : "", zone->denied, zone->limit,
			    qc_is_totals(c) ? "" : ", between the readings");
	if (zone->max.n)
		qc_finding_evidence(finding,
				    " That pool has reached %" PRIu64 " of its %" PRIu64
				    " buffers.",
				    zone->most.n, zone->max.n);
	finding->fix[0] = '\0';
	if (zone->max.n && zone->most.n < zone->max.n / 2)
		qc_finding_fix(
			finding,
			"The pool is far from its limit, so the kernel may lack free or contiguous memory: vmstat -z; sysctl kern.ipc.%s",
			zone->limit);
	else if (zone->max.n)
		qc_finding_fix(
			finding,
			"Raise the limit, and keep it in /boot/loader.conf: sysctl kern.ipc.%s=%" PRIu64,
			zone->limit, 4 * zone->max.n);
	else
		qc_finding_fix(finding,
			       "Raise this limit, and keep it in /boot/loader.conf: sysctl kern.ipc.%s",
			       zone->limit);
}

/* It says which buffers a port's failures were of, if there were any. */
void qc_rule_mbufs_denied(struct qc_case *c)
{
	const struct qc_mbuf_zone *worst = NULL, *zone;
	unsigned int i;

	for (i = 0; c->pasted && i < QC_NR_MBUF_ZONES; i++) {
		zone = &c->pasted->zone[i];
		if (zone->denied > (worst ? worst->denied : 0))
			worst = zone;
	}
	if (worst)
		tell_zone(qc_found(c, c->id, true) ?: qc_report(c, QC_CERTAIN), c, worst);
}

void qc_rule_allowance(struct qc_case *c)
{
	struct qc_finding *finding;

	if (!qc_lost_at(c, QC_AT_PLATFORM) &&
	    !qc_ledger_at(&c->ledger, QC_AT_PLATFORM, QC_FAILURES).n)
		return;
	finding = qc_report(c, QC_CERTAIN);
	qc_tell_lines(finding, c, QC_AT_PLATFORM, QC_LOST);
	qc_tell_lines(finding, c, QC_AT_PLATFORM, QC_FAILURES);
	qc_finding_evidence(
		finding,
		" The cloud delays or drops traffic past the instance's allowance, before the guest sees it.");
	qc_finding_fix(
		finding,
		"No ring or CPU setting helps. Send less of that traffic, or use a larger instance. Link-local traffic is DNS, NTP and metadata, which a local cache cuts. To follow it: ethtool -S %s | grep allowance",
		c->port);
}

void qc_rule_wire_errors(struct qc_case *c)
{
	bool summed = qc_ledger_find(&c->ledger,
				     &(struct qc_loss){ .place = QC_AT_WIRE, .name = "frame" });
	struct qc_finding *finding;

	if (!qc_lost_at(c, QC_AT_WIRE))
		return;
	finding = qc_report_loss(c, summed ? QC_LIKELY : QC_CERTAIN, QC_AT_WIRE);
	if (summed)
		qc_finding_evidence(
			finding,
			" That column adds up CRC, alignment and length errors, and on some drivers overruns.");
	qc_finding_fix(
		finding,
		"For CRC errors, change the cable or the optics. For length errors, give both ends the same MTU. To check the link: %s %s",
		qc_is_freebsd(c) ? "ifconfig" : "ethtool", c->port);
}

static void tell_others(struct qc_finding *finding, const struct qc_case *c,
			const struct qc_stats *stats, bool all)
{
	static const char *const usual[] = { "rx_missed_errors", "rx_over_errors", "rx_fifo_errors",
					     "rx_dropped", "dropped" };
	struct qc_loss like = { .place = QC_AT_NIC };
	unsigned int i, told = 0;

	for (i = 0; i < stats->count && told < 4; i++) {
		const struct qc_stat *stat = &stats->stat[i];

		QC_TEXT_SET(like.name, stat->name);
		if (!stat->n || qc_ledger_find(&c->ledger, &like) ||
		    (!all && qc_name_index(usual, QC_ARRAY_SIZE(usual), stat->name) < 0))
			continue;
		qc_finding_evidence(finding, "%s%s %s %" PRIu64,
				    told++	       ? ", " :
				    *finding->evidence ? " " :
							 "",
				    stat->name, qc_count_verb(c), stat->n);
	}
	if (told)
		qc_finding_evidence(
			finding,
			all ? ". qcycles does not know what this driver counts there, so that is not in the sum." :
			      ". Those may be the same packets, and are not added.");
}

void qc_rule_nic_drops(struct qc_case *c)
{
	enum qc_place place = qc_lost_at(c, QC_AT_NIC) ? QC_AT_NIC : QC_AT_DRIVER;
	struct qc_finding *finding;

	if (qc_found(c, QC_FIND_QUEUE_STALLED, false))
		return;
	if (qc_lost_at(c, place)) {
		finding = qc_report_loss(c, QC_CERTAIN, place);
		if (place == QC_AT_NIC)
			qc_tell_lines(finding, c, QC_AT_DRIVER, QC_LOST);
		tell_others(finding, c, &c->sum->netdev, false);
	} else if (c->pasted && c->pasted->suspects.count && !qc_case_lost(c).n &&
		   !qc_found(c, QC_FIND_RING_FULL, false)) {
		finding = qc_report(c, QC_POSSIBLE);
		tell_others(finding, c, &c->pasted->suspects, true);
	} else {
		return;
	}
	if (strstr(finding->evidence, "dropped ") == finding->evidence ||
	    strstr(finding->evidence, "rx_dropped ") == finding->evidence)
		qc_finding_evidence(
			finding,
			" The stack also counts frames of an unknown protocol or VLAN there, which is harmless.");
	qc_finding_fix(
		finding,
		"The driver's own counters may say where: ethtool -i %s; ethtool -S %s. If they rise with the load, try more queues or a larger ring: ethtool -l %s; ethtool -g %s",
		c->port, c->port, c->port, c->port);
}

void qc_rule_pause_frames(struct qc_case *c)
{
	const struct qc_stat *sent = qc_sign(&c->sum->nic, QC_SIGN_PAUSES_SENT);
	struct qc_finding *finding;

	if (!sent || sent->n < MIN_PAUSES)
		return;
	finding = qc_report(c, QC_CERTAIN);
	qc_finding_evidence(
		finding,
		"%s %s %" PRIu64
		". The NIC's buffer was filling, and the sender then queues or drops packets where this machine cannot see.",
		sent->name, qc_count_verb(c), sent->n);
	if (qc_is_freebsd(c))
		qc_finding_fix(
			finding,
			"Turn flow control off on the switch's port, and see where the loss goes.");
	else
		qc_finding_fix(
			finding,
			"Turn pause off here and on the switch, and diagnose again: ethtool -A %s autoneg off rx off tx off",
			c->port);
}
