// SPDX-License-Identifier: GPL-2.0
/* Rules on the machine around the port: its bus, caches, memory and clocks. */
#include <math.h>

#include "diagnosis/rules.h"

/* DMA that misses the cache costs one miss for the header. More is the CPU's own. */
#define MISSES_PER_PACKET 2
#define BUFFER_BYTES 2048

/* In percent. */
#define REMOTE_SHARE 25
#define IOMMU_SHARE 10
#define DEEP_IDLE_SHARE 10
#define STEAL_SHARE 20

/* Before PCIe 3, ten bits on a lane carry eight. */
static double pcie_mbps(u64 width, u64 mts)
{
	return (double)(width * mts) * (mts < 8000 ? 0.8 : 128.0 / 130);
}

void qc_rule_pcie_limit(struct qc_case *c)
{
	u64 width = qc_fact(c, QC_FACT_PCIE_WIDTH).n;
	u64 mts = qc_fact(c, QC_FACT_PCIE_MTS).n;
	u64 link = qc_fact(c, QC_FACT_LINK_MBPS).n;
	bool reduced = width && mts &&
		       (width < qc_fact(c, QC_FACT_PCIE_WIDTH_MAX).n ||
			mts < qc_fact(c, QC_FACT_PCIE_MTS_MAX).n);
	bool aspm = qc_fact(c, QC_FACT_PCIE_ASPM).n;
	/* Headers and descriptors take a fifth of the bus, or more. */
	bool narrow = reduced && 0.8 * pcie_mbps(width, mts) < (double)link;
	struct qc_finding *finding;

	if ((!reduced && !aspm) || qc_found(c, QC_FIND_RING_FULL, false) ||
	    (!qc_lost_at(c, QC_AT_NIC_BUFFER) && !qc_lost_at(c, QC_AT_NIC) &&
	     !qc_found(c, QC_FIND_PAUSE_FRAMES, false)))
		return;
	finding = qc_report(c, narrow ? QC_LIKELY : QC_POSSIBLE);
	qc_finding_evidence(finding, "The NIC's buffer fills, and no ring is known to.");
	if (reduced) {
		qc_finding_evidence(finding,
				    " PCIe runs at x%" PRIu64
				    " and %g GT/s, which carries %.0f Mbit/s. The card can do x%" PRIu64
				    " and %g GT/s.",
				    width, (double)mts / 1000, pcie_mbps(width, mts),
				    qc_fact(c, QC_FACT_PCIE_WIDTH_MAX).n,
				    (double)qc_fact(c, QC_FACT_PCIE_MTS_MAX).n / 1000);
		qc_finding_fix(finding, "Move the card to a slot with all of its lanes. ");
	}
	if (aspm) {
		qc_finding_evidence(finding, " The PCIe link sleeps when idle (ASPM).");
		qc_finding_fix(finding, "Boot with pcie_aspm.policy=performance. ");
	}
	qc_finding_fix(finding, "To confirm: lspci -vv | grep Lnk");
}

void qc_rule_cache_bound(struct qc_case *c)
{
	struct qc_figure misses =
		qc_events_per_packet(&c->sum->events, QC_EVENT_LLC, QC_ALL_QUEUES).value;
	u64 ring = qc_setting(c, QC_SET_RX_RING).n;
	u64 cache = qc_fact(c, QC_FACT_LLC_BYTES).n;
	u64 bytes = ring * c->queues * BUFFER_BYTES;
	bool outgrown = cache && ring > 1024 && bytes > cache;
	struct qc_finding *finding;

	if (c->busy.x < QC_LOADED || (misses.measured ? misses.x < MISSES_PER_PACKET : !outgrown))
		return;
	finding = qc_report(c, misses.measured ? QC_LIKELY : QC_POSSIBLE);
	if (misses.measured)
		qc_finding_evidence(finding, "A packet misses the last-level cache %.1f times.%s",
				    misses.x, outgrown ? " " : "");
	if (outgrown)
		qc_finding_evidence(finding,
				    "%u rings of %" PRIu64 " hold about %" PRIu64
				    " MiB of buffers, and the cache %" PRIu64 " MiB.",
				    c->queues, ring, bytes >> 20, cache >> 20);
	if (ring > 512)
		qc_finding_fix(finding, "Try smaller rings: ethtool -G %s rx 512. ", c->port);
	else
		qc_finding_fix(finding, "Touch less memory for each packet. ");
	qc_finding_fix(finding, "To count the misses: qcycles doctor --events cache %s", c->port);
}

static double event(const struct qc_case *c, const char *name)
{
	const struct qc_stat *stat = qc_stats_find(&c->pasted->events, name);

	return stat ? (double)stat->n : 0;
}

/* A high share of few loads costs nothing, which the instructions show. */
void qc_rule_perf_stat(struct qc_case *c)
{
	const char *name = "LLC-load-misses", *of = "LLC-loads";
	double least = 10, misses, instructions;
	struct qc_finding *finding;

	if (!c->pasted || !c->pasted->events.count || qc_found(c, c->id, false))
		return;
	if (event(c, of) <= 0) {
		name = "cache-misses";
		of = "cache-references";
		least = 25;
	}
	misses = event(c, name);
	instructions = event(c, "instructions");
	if (event(c, of) <= 0)
		qc_remark(&c->findings->missing,
			  "perf stat counted no cache loads, which a virtual machine may lack. Run: perf stat -e instructions,cycles,LLC-loads,LLC-load-misses -C CPU sleep 10");
	if (event(c, of) <= 0 || misses < 10000 || 100 * misses < least * event(c, of) ||
	    misses < instructions / 2000)
		return;
	finding = qc_report(c, QC_LIKELY);
	qc_finding_evidence(finding, "%s is %.0f, which is %.1f%% of %s.", name, misses,
			    100 * misses / event(c, of), of);
	if (instructions > 0 && event(c, "cycles") > 0)
		qc_finding_evidence(finding, " A cycle completes %.2f instructions.",
				    instructions / event(c, "cycles"));
	qc_finding_fix(
		finding,
		"If these CPUs receive the packets, their buffers may outgrow the cache. Try smaller rings and fewer queues, and count again: ethtool -G INTERFACE rx 512");
}

void qc_rule_numa_remote(struct qc_case *c)
{
	struct qc_value home = qc_fact(c, QC_FACT_NIC_NODE);
	double weight[2] = {}, busy[2] = {}, ratio = 0;
	struct qc_finding *finding;
	unsigned int i;

	for (i = 0; home.measured && i < c->nr_loads; i++) {
		const struct qc_load *load = &c->load[i];
		struct qc_value node = qc_cpu_fact(&c->sum->platform, load->cpu.n, QC_CPU_NODE);
		bool remote = load->cpu.measured && node.measured && node.n != home.n;

		weight[remote] += load->weight;
		busy[remote] += load->busy.x;
	}
	if (100 * weight[1] <= REMOTE_SHARE * c->weight || !qc_pressed(c, QC_LOADED))
		return;
	if (busy[0] > 0 && weight[0] > 0)
		ratio = busy[1] / weight[1] / (busy[0] / weight[0]);
	if (ratio > 0 && ratio < 1.1)
		return;
	finding = qc_report(c, ratio > 0 ? QC_LIKELY : QC_POSSIBLE);
	qc_finding_evidence(finding,
			    "The NIC is on node %" PRIu64
			    ", and %.0f%% of the %s are served on another.",
			    home.n, 100 * weight[1] / c->weight, c->weighed_by);
	if (ratio > 0)
		qc_finding_evidence(finding, " A packet costs %.2f times as much there.", ratio);
	qc_finding_fix(
		finding,
		"Use no more queues than the NIC's node has CPUs, and keep their interrupts and the reader on those: cat /sys/class/net/%s/device/local_cpulist",
		c->port);
}

static struct qc_figure iommu_percent(const struct qc_profile *profile)
{
	static const char *const parts[] = { "iommu",	       "iova",		"qi_submit",
					     "domain_mapping", "clflush_cache", "dma_pte" };
	unsigned int i, j;
	u64 samples = 0;

	if (!profile)
		return qc_no_figure(NULL);
	for (i = 0; i < profile->count; i++) {
		for (j = 0; j < QC_ARRAY_SIZE(parts); j++)
			if (strstr(profile->function[i].name, parts[j]))
				break;
		if (j < QC_ARRAY_SIZE(parts))
			samples += profile->function[i].samples;
	}
	return qc_profile_percent(profile, samples);
}

void qc_rule_iommu_cost(struct qc_case *c)
{
	struct qc_figure share = iommu_percent(c->profile);
	struct qc_finding *finding;

	if (!qc_fact(c, QC_FACT_IOMMU).n || c->sum->path == QC_PATH_DPDK ||
	    (share.measured ? share.x < IOMMU_SHARE : c->busy.x < 2 * QC_LOADED))
		return;
	finding = qc_report(c, share.measured ? QC_CERTAIN : QC_POSSIBLE);
	qc_finding_evidence(finding, "The IOMMU translates the NIC's DMA, and ");
	if (share.measured)
		qc_finding_evidence(finding,
				    "its functions take %.0f%% of the samples in receive polls.",
				    share.x);
	else
		qc_finding_evidence(finding, "a CPU spent %.0f%% of the time receiving.",
				    c->busy.x);
	qc_finding_fix(
		finding,
		"Boot with iommu=pt, which gives up the protection from stray DMA. To confirm, look for iommu and iova in: perf top");
}

/* The largest of one fact, over the CPUs of the queues that have packets. */
static u64 most_on_queue_cpus(const struct qc_case *c, enum qc_cpu_fact fact, u64 *cpu)
{
	unsigned int i;
	u64 most = 0;

	for (i = 0; i < c->nr_loads; i++) {
		const struct qc_load *load = &c->load[i];
		u64 n = qc_cpu_fact(&c->sum->platform, load->cpu.n, fact).n;

		if (load->cpu.measured && load->weight > 0 && n > most) {
			most = n;
			*cpu = load->cpu.n;
		}
	}
	return most;
}

static void report_slow_clock(const struct qc_case *c)
{
	const struct qc_platform *platform = &c->sum->platform;
	u64 khz = qc_cpu_fact(platform, c->busy_cpu.n, QC_CPU_KHZ).n;
	u64 max = qc_cpu_fact(platform, c->busy_cpu.n, QC_CPU_MAX_KHZ).n;
	struct qc_finding *finding;

	if (!c->busy_cpu.measured || !khz || khz > max * 6 / 10 ||
	    !strcmp(platform->governor, "performance"))
		return;
	finding = qc_report(c, QC_POSSIBLE);
	qc_finding_evidence(finding,
			    "The busiest CPU, %" PRIu64 ", runs at %" PRIu64 " of its %" PRIu64
			    " MHz, under the governor %s.",
			    c->busy_cpu.n, khz / 1000, max / 1000, platform->governor);
	qc_finding_fix(finding, "cpupower frequency-set -g performance");
}

void qc_rule_power_saving(struct qc_case *c)
{
	u64 cpu = 0, us = most_on_queue_cpus(c, QC_CPU_DEEP_IDLE_US, &cpu);
	double share = c->seconds > 0 ? (double)us / 1e4 / c->seconds : 0;
	struct qc_finding *finding;

	if (!qc_pressed(c, 2 * QC_LOADED))
		return;
	if (!qc_overflowed(c) || c->busy.x >= QC_SATURATED || share < DEEP_IDLE_SHARE) {
		report_slow_clock(c);
		return;
	}
	finding = qc_report(c, QC_POSSIBLE);
	qc_finding_evidence(finding,
			    "Packets were lost, and CPU %" PRIu64
			    " spent %.0f%% of the time in deep idle states. The deepest takes %" PRIu64
			    " us to leave, while a ring fills.",
			    cpu, fmin(share, 100), qc_fact(c, QC_FACT_IDLE_LATENCY_US).n);
	qc_finding_fix(finding, "cpupower idle-set -D %d", QC_DEEP_IDLE_US);
}

void qc_rule_steal(struct qc_case *c)
{
	u64 cpu = 0, ms = most_on_queue_cpus(c, QC_CPU_STEAL_MS, &cpu);
	double share = c->seconds > 0 ? (double)ms / 10 / c->seconds : 0;
	struct qc_finding *finding;

	if (share < STEAL_SHARE || !qc_pressed(c, 2 * QC_LOADED))
		return;
	finding = qc_report(c, QC_POSSIBLE);
	qc_finding_evidence(finding,
			    "The hypervisor kept CPU %" PRIu64
			    " waiting for %.0f%% of the time. Its ring fills meanwhile.",
			    cpu, fmin(share, 100));
	qc_finding_fix(
		finding,
		"On the host, pin the guest's CPUs and its vhost threads, and look at the tap's TX drops: ip -s link");
}
