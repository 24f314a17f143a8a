// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "record/figures/cost.h"
#include "record/figures/fair.h"
#include "record/sweep/sweep.h"

/* A queue counts as in use from this part of an even share. */
#define IN_USE 0.1

#define FULL_IDLE_PERCENT 10

const char *const qc_axis_names[QC_NR_AXES] = {
	"queues",
	"ring",
	"rx_usecs",
	"lcores",
};

static double packets_of(const struct qc_queue_row *queue)
{
	return queue->figure[QC_FIG_PACKETS].x;
}

/* The port's own count may have packets that came through no queue. */
static double queued(const struct qc_row *row)
{
	double sum = 0;
	unsigned int i;

	for (i = 0; i < row->nr_queues; i++)
		sum += packets_of(&row->queue[i]);
	return sum;
}

/* The CPU of each queue's last poll, or else that of its interrupt. */
static struct qc_value cpu_of(const struct qc_queue_row *queue, const struct qc_platform *platform)
{
	struct qc_figure cpu = queue->figure[QC_FIG_CPU];

	return cpu.measured ? qc_value((u64)cpu.x) :
			      qc_queue_fact(platform, queue->index, QC_QUEUE_IRQ_CPU);
}

static bool in_use(const struct qc_row *row, unsigned int i, double all)
{
	return packets_of(&row->queue[i]) * row->nr_queues >= IN_USE * all;
}

static void derive_spread(struct qc_figure *figure, const struct qc_row *row,
			  const struct qc_platform *platform)
{
	unsigned int i, queues = 0, cpus = 0;
	double all = queued(row), most = 0;
	bool taken[QC_MAX_CPUS] = {};
	const char *unplaced = NULL;

	if (!row->port.bus[0] || platform->fact[QC_FACT_THREADED].n)
		unplaced = "no interrupt ties these queues' polls to a CPU";
	for (i = 0; i < row->nr_queues; i++) {
		struct qc_value cpu = cpu_of(&row->queue[i], platform);

		if (!in_use(row, i, all))
			continue;
		queues++;
		most = fmax(most, packets_of(&row->queue[i]));
		if (!cpu.measured || cpu.n >= QC_MAX_CPUS) {
			unplaced = "the source does not say which CPU serves a queue";
			continue;
		}
		cpus += !taken[cpu.n];
		taken[cpu.n] = true;
	}
	figure[QC_STEP_QUEUES] = qc_figure(queues);
	figure[QC_STEP_CPUS] = unplaced ? qc_no_figure(unplaced) : qc_figure(cpus);
	figure[QC_STEP_TOP_QUEUE] = qc_figure(100 * most / all);
}

static struct qc_figure mean(double cycles, double packets)
{
	return cycles > 0 ? qc_figure(cycles / packets) : qc_no_figure("no packet was timed there");
}

/* Returns why it cannot be told, or NULL. */
static const char *derive_remote(struct qc_figure *figure, const struct qc_row *row,
				 const struct qc_platform *platform)
{
	struct qc_value nic = platform->fact[QC_FACT_NIC_NODE];
	double all = queued(row), packets[2] = {}, cycles[2] = {};
	unsigned int i;

	if (!nic.measured)
		return "the NIC's NUMA node is not known";
	if (!figure[QC_STEP_CPUS].measured)
		return figure[QC_STEP_CPUS].why;
	for (i = 0; i < row->nr_queues; i++) {
		const struct qc_figure *queue = row->queue[i].figure;
		struct qc_value node;

		if (!in_use(row, i, all))
			continue;
		node = qc_cpu_fact(platform, cpu_of(&row->queue[i], platform).n, QC_CPU_NODE);
		if (!node.measured)
			return "a CPU's NUMA node is not known";
		packets[node.n != nic.n] += queue[QC_FIG_PACKETS].x;
		cycles[node.n != nic.n] += queue[QC_FIG_PACKETS].x * queue[QC_FIG_CYCLES].x;
	}
	figure[QC_STEP_REMOTE] = qc_figure(100 * packets[1] / (packets[0] + packets[1]));
	figure[QC_STEP_LOCAL_CYCLES] = mean(cycles[0], packets[0]);
	figure[QC_STEP_REMOTE_CYCLES] = mean(cycles[1], packets[1]);
	return NULL;
}

static void leave_out(struct qc_figure *figure, enum qc_step_figure_id first, const char *why)
{
	while (first < QC_NR_STEP_FIGURES)
		figure[first++] = qc_no_figure(why);
}

void qc_step_derive(struct qc_step *step, const struct qc_platform *platform)
{
	const struct qc_row *row = &step->row;
	const char *why;

	leave_out(step->figure, QC_STEP_SPINNING, row->absent ?: QC_NO_PACKETS);
	if (!qc_row_has_packets(row))
		return;
	step->figure[QC_STEP_SPINNING] = qc_profile_percent(&step->profile, step->profile.spinning);
	if (queued(row) <= 0) {
		leave_out(step->figure, QC_STEP_QUEUES, "no packet was counted on a queue");
		return;
	}
	derive_spread(step->figure, row, platform);
	why = derive_remote(step->figure, row, platform);
	if (why)
		leave_out(step->figure, QC_STEP_REMOTE, why);
}

void qc_step_absent(struct qc_step *step, const char *why)
{
	qc_row_absent(&step->row, QC_PATH_KERNEL, why);
	step->profile.samples = qc_no_value(why);
	leave_out(step->figure, QC_STEP_SPINNING, why);
}

const struct qc_machine *qc_sweep_machine(const struct qc_sweep *sweep)
{
	unsigned int i;

	for (i = 0; i < sweep->count; i++)
		if (sweep->step[i].row.time_ns)
			return &sweep->step[i].row.machine;
	return NULL;
}

const struct qc_step *qc_sweep_base(const struct qc_sweep *sweep)
{
	unsigned int i;

	for (i = 0; i < sweep->count; i++)
		if (sweep->step[i].row.figure[QC_FIG_CYCLES].measured)
			return &sweep->step[i];
	return NULL;
}

/* A poll loop that seldom finds its ring empty is full, whoever shares its CPU. */
static struct qc_row as_loaded(const struct qc_step *step)
{
	struct qc_figure idle = step->row.figure[QC_FIG_IDLE_PERCENT];
	struct qc_row row = step->row;

	row.saturated |= row.path == QC_PATH_DPDK && idle.measured && idle.x < FULL_IDLE_PERCENT;
	return row;
}

struct qc_figure qc_step_ratio(const struct qc_step *step, const struct qc_step *base)
{
	struct qc_row a = as_loaded(step), b = as_loaded(base);

	return qc_cost_ratio(&a, &b);
}

struct qc_figure qc_sweep_ratio(const struct qc_sweep *sweep, const struct qc_step *step)
{
	const struct qc_step *base = qc_sweep_base(sweep);

	if (!base || !step->row.figure[QC_FIG_CYCLES].measured)
		return step->row.figure[QC_FIG_CYCLES];
	return step == base ? qc_figure(1) : qc_step_ratio(step, base);
}

void qc_sweep_free(struct qc_sweep *sweep)
{
	while (sweep->count) {
		struct qc_step *step = &sweep->step[--sweep->count];

		qc_row_free(&step->row);
		qc_profile_free(&step->profile);
	}
}
