// SPDX-License-Identifier: GPL-2.0
/*
 * Why a sweep's cost changes. Each cause leaves its own mark: a lock spins, small
 * batches cost in the driver and not in the handler, a skewed hash and shared
 * CPUs show in where the packets went, and remote queues cost more than local.
 */
#include <math.h>

#include "base/shell.h"
#include "diagnosis/sweep_inquiry.h"

#define MIN_PACKETS 1000
#define COSTLIER 1.2
#define LOSS_PERCENT 0.1

static bool has_enough(const struct qc_step *step)
{
	return figure(step, QC_FIG_PACKETS) >= MIN_PACKETS;
}

/* What is paid once a poll is outside the handler, and outside any lock. */
static double overhead(const struct qc_step *step)
{
	double cycles = figure(step, QC_FIG_CYCLES);

	return cycles -
	       fmax(figure(step, QC_FIG_HANDLER), cycles * step->clue[QC_CLUE_SPINNING].x / 100);
}

static void find_small_batches(const struct inquiry *q)
{
	struct qc_finding *finding;

	if (!batches_shrank(q) || !rose(q, overhead(q->cheap), overhead(q->costly), COSTLIER))
		return;
	finding = found(q, QC_FIND_SMALL_BATCHES, trust_in_time(q->costly));
	qc_finding_evidence(
		finding,
		"A poll takes %.1f packets %s and %.1f %s. Outside the handler, a packet's cost goes from %.0f to %.0f cycles.",
		figure(q->cheap, QC_FIG_BATCH), with(q, q->cheap), figure(q->costly, QC_FIG_BATCH),
		with(q, q->costly), overhead(q->cheap), overhead(q->costly));
	if (q->sweep->axis == QC_AXIS_RX_USECS)
		qc_finding_fix(
			finding,
			"If the delay does no harm, turn adaptive-rx off where it is on, and then run: ethtool -C %s rx-usecs %u",
			q->port, q->cheap->value);
	else if (q->sweep->axis == QC_AXIS_LCORES)
		qc_finding_fix(finding, "Use the fewest lcores that drop nothing.");
	else
		qc_finding_fix(
			finding,
			"Use the fewest queues that drop nothing, or try more coalescing: qcycles sweep %s --rx-usecs 20,100,400",
			q->port);
}

static bool is_skewed(const struct qc_step *step)
{
	return has_enough(step) && step->value > 1 &&
	       step->clue[QC_CLUE_TOP_QUEUE].x >= fmin(80, 200.0 / step->value + 10);
}

/*
 * A custom table is in force at only one step, so all are looked at. But two
 * queues say little when more do well: bnx2 keeps its first out of RSS.
 */
static void find_skewed_hash(const struct inquiry *q)
{
	const struct qc_step *step = q->last;
	struct qc_finding *finding;

	while (!is_skewed(step))
		if (step == q->sweep->step || (--step)->value <= 2)
			return;
	finding = found(q, QC_FIND_QUEUE_IMBALANCE, QC_CERTAIN);
	qc_finding_evidence(finding,
			    "One queue gets %.0f%% of the packets %s, where an even share is %.0f%%.",
			    step->clue[QC_CLUE_TOP_QUEUE].x, with(q, step), 100.0 / step->value);
	qc_finding_fix(finding, "No hash can split one large flow.");
	if (q->sweep->axis == QC_AXIS_QUEUES)
		qc_finding_fix(
			finding,
			" If there are many, check the table and the fields: ethtool -x %s; ethtool -n %s rx-flow-hash udp4",
			q->port, q->port);
}

static void find_shared_cpus(const struct inquiry *q)
{
	const struct qc_figure *clue = q->last->clue;
	struct qc_finding *finding;

	if (q->sweep->axis != QC_AXIS_QUEUES || !clue[QC_CLUE_CPUS].measured ||
	    clue[QC_CLUE_CPUS].x >= fmin(clue[QC_CLUE_QUEUES].x, q->sweep->cpus))
		return;
	finding = found(q, QC_FIND_IRQ_IMBALANCE, QC_CERTAIN);
	qc_finding_evidence(finding, "%.0f busy queues run on %.0f of the %u CPUs, %s.",
			    clue[QC_CLUE_QUEUES].x, clue[QC_CLUE_CPUS].x, q->sweep->cpus,
			    with(q, q->last));
	qc_finding_fix(
		finding,
		"Give each queue's interrupt a CPU of its own in /proc/irq/N/smp_affinity_list, and keep irqbalance from moving it. To find N: grep %s /proc/interrupts",
		q->port);
}

static void find_remote_memory(const struct inquiry *q)
{
	const struct qc_figure *clue = q->last->clue;
	double local = clue[QC_CLUE_LOCAL_CYCLES].x;
	double remote = clue[QC_CLUE_REMOTE_CYCLES].x;
	struct qc_finding *finding;

	if (clue[QC_CLUE_REMOTE].x < REMOTE_PERCENT || remote < local * COSTLIER)
		return;
	finding = found(q, QC_FIND_NUMA_REMOTE, local > 0 ? trust_in_time(q->last) : QC_POSSIBLE);
	qc_finding_evidence(finding,
			    "%.0f%% of the packets are served on another NUMA node than the NIC's, %s.",
			    clue[QC_CLUE_REMOTE].x, with(q, q->last));
	if (local > 0)
		qc_finding_evidence(finding, " They cost %.0f cycles, and the others %.0f.", remote,
				    local);
	qc_finding_fix(
		finding,
		"Use no more queues than the NIC's node has CPUs, and run them there: cat /sys/bus/pci/devices/%s/local_cpulist",
		qc_shell_bus(q->last->row.port.bus));
}

static double loss_percent(const struct qc_step *step)
{
	double drops = figure(step, QC_FIG_DROPS);

	return drops > 0 ? 100 * drops / (drops + figure(step, QC_FIG_PACKETS)) : 0;
}

static void find_small_ring(const struct inquiry *q)
{
	const struct qc_step *step, *lossy = NULL;
	struct qc_finding *finding;

	for (step = q->sweep->step; step <= q->last; step++)
		if (loss_percent(step) >= LOSS_PERCENT)
			lossy = step;
	if (!lossy)
		return;
	for (step = lossy + 1; step < q->last && step->row.absent;)
		step++;
	finding = found(q, QC_FIND_RING_FULL, QC_CERTAIN);
	qc_finding_evidence(finding, "%.1f%% of the packets are dropped %s", loss_percent(lossy),
			    with(q, lossy));
	if (lossy == q->last) {
		qc_finding_evidence(finding, ", the most that was tried.");
		qc_finding_fix(
			finding,
			"A larger ring absorbs bursts, but not a steady excess. Try more CPUs: qcycles sweep %s",
			q->port);
		return;
	}
	qc_finding_evidence(finding, ", and %.1f%% %s.", loss_percent(step), with(q, step));
	qc_finding_fix(finding, "ethtool -G %s rx %u", q->port, step->value);
}

static void find_large_ring(const struct inquiry *q)
{
	struct qc_finding *finding;

	if (!stage_rose(q, QC_FIG_CYCLES, COSTLIER) || q->costly < q->cheap || batches_shrank(q))
		return;
	finding = found(q, QC_FIND_CACHE_BOUND, QC_POSSIBLE);
	tell_rise(finding, q, "A packet", QC_FIG_CYCLES);
	qc_finding_fix(
		finding,
		"Use the smallest ring that drops nothing. To see whether its buffers outgrow the cache: qcycles record --events cache %s",
		q->port);
}

static void choose_steps(struct inquiry *q)
{
	const struct qc_step *step, *end = q->sweep->step + q->sweep->count;

	for (step = q->sweep->step; step < end; step++) {
		if (!has_enough(step))
			continue;
		q->last = step;
		if (!q->cheap || (!adds_cpus(q->sweep) &&
				  figure(step, QC_FIG_CYCLES) < figure(q->cheap, QC_FIG_CYCLES)))
			q->cheap = step;
	}
	for (step = q->sweep->step; step < end; step++)
		if (has_enough(step) && step != q->cheap &&
		    qc_step_ratio(step, q->cheap).measured &&
		    (!q->costly || figure(step, QC_FIG_CYCLES) > figure(q->costly, QC_FIG_CYCLES)))
			q->costly = step;
}

static void tell_missing(const struct inquiry *q)
{
	struct qc_remarks *missing = &q->findings->missing;
	const struct qc_figure *clue = q->last->clue;

	if (!qc_sweep_base(q->sweep))
		qc_remark(missing, "No cost was measured: %s.",
			  qc_why(q->last->row.figure[QC_FIG_CYCLES].why));
	else if (!q->costly)
		qc_remark(missing,
			  "No two steps can be compared, so a change in cost is not explained. Sweep under steady traffic.");
	if (!q->findings->count && stage_rose(q, QC_FIG_CYCLES, COSTLIER))
		qc_remark(missing,
			  "A packet costs %.2f times as much %s as %s, and no known cause fits.",
			  figure(q->costly, QC_FIG_CYCLES) / figure(q->cheap, QC_FIG_CYCLES),
			  with(q, q->costly), with(q, q->cheap));
	if (adds_cpus(q->sweep) && !clue[QC_CLUE_SPINNING].measured)
		qc_remark(missing, "Locks were not looked for: %s.",
			  qc_why(clue[QC_CLUE_SPINNING].why));
}

void qc_sweep_findings(struct qc_findings *findings, const struct qc_sweep *sweep)
{
	struct inquiry q = { .findings = findings, .sweep = sweep };

	choose_steps(&q);
	if (!q.last) {
		qc_remark(&findings->missing, "No step had %d packets, so no cause was looked for.",
			  MIN_PACKETS);
		return;
	}
	q.port = qc_shell_port(q.last->row.port.name);
	findings->environment = qc_environment_names[q.last->row.machine.environment];
	if (adds_cpus(sweep)) {
		qc_find_shared_state(&q);
		find_skewed_hash(&q);
		find_shared_cpus(&q);
		find_remote_memory(&q);
	}
	if (sweep->axis == QC_AXIS_RING) {
		find_small_ring(&q);
		find_large_ring(&q);
	}
	find_small_batches(&q);
	tell_missing(&q);
}
