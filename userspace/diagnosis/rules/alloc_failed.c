// SPDX-License-Identifier: GPL-2.0
#include "diagnosis/rules.h"

static void check_port(const struct qc_case *c)
{
	const struct qc_stat *no_mbuf = qc_nic_indicator(&c->sum->nic, QC_NO_MBUF);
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
static void check_machine(const struct qc_case *c)
{
	const struct qc_mbuf_zone *worst = NULL, *zone;
	unsigned int i;

	for (i = 0; c->pasted && i < QC_NR_MBUF_ZONES; i++) {
		zone = &c->pasted->zone[i];
		if (zone->denied > (worst ? worst->denied : 0))
			worst = zone;
	}
	if (worst)
		tell_zone(qc_found_anywhere(c, "alloc-failed") ?: qc_report(c, QC_CERTAIN), c,
			  worst);
}

QC_RULE(alloc_failed) = {
	.id = "alloc-failed",
	.title = "buffers could not be allocated",
	.rank = QC_RANK_CAUSE,
	.port = check_port,
	.machine = check_machine,
};
