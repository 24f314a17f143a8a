// SPDX-License-Identifier: GPL-2.0
/* Rules on where the CPUs' time goes. */
#include <math.h>

#include "diagnosis/rules.h"

/* In percent: of the samples, and of a packet's cycles. */
#define SPINNING 15
#define HANDLER_DOMINATES 60

/* In percent of a CPU. */
#define HANDLER_BUSY 10

/* Interrupts a second that are too many for one CPU, and for one that could have fewer. */
#define STORM 50000
#define UNMODERATED 500
#define SMALL_BATCH 4

static double handler_percent(const struct qc_case *c)
{
	const struct qc_figure *figure = c->figure;

	if (figure[QC_FIG_CYCLES].x <= 0)
		return 0;
	return 100 * figure[QC_FIG_HANDLER].x / figure[QC_FIG_CYCLES].x;
}

static unsigned int working_cpus(const struct qc_case *c)
{
	const struct qc_load *a, *b, *end = c->load + c->nr_loads;
	unsigned int count = 0;

	for (a = c->load; a < end; a++) {
		for (b = c->load; b < a; b++)
			if (b->weight > 0 && a->cpu.measured && b->cpu.n == a->cpu.n)
				break;
		count += b == a && a->weight > c->weight / 50;
	}
	return count;
}

static struct qc_figure spinning(const struct qc_case *c)
{
	if (!c->profile)
		return qc_no_figure(NULL);
	return qc_profile_percent(c->profile, c->profile->spinning);
}

static void advise_own_state(struct qc_finding *finding, const struct qc_case *c)
{
	qc_finding_fix(finding, "Give each CPU its own state, and add them up when reading. ");
	if (c->sum->path == QC_PATH_DPDK)
		qc_finding_fix(finding, "To confirm, measure again with one lcore.");
	else
		qc_finding_fix(finding, "To see the cost grow with the queues: qcycles sweep %s",
			       c->port);
}

/* A lock that is seldom waited for still moves its cache line between CPUs. */
void qc_rule_shared_state(struct qc_case *c)
{
	const struct qc_function *waiter = c->profile ? qc_profile_waiter(c->profile) : NULL;
	struct qc_finding *finding;

	if (waiter && spinning(c).x >= SPINNING) {
		finding = qc_report(c, QC_CERTAIN);
		qc_finding_evidence(
			finding,
			"%.0f%% of the %" PRIu64
			" samples in receive polls were waiting for a lock, most of them in %s, at %s.",
			spinning(c).x, c->profile->samples.n, waiter->name, waiter->lock);
	} else if (!strcmp(c->sum->handler.name, "flows-shared") && working_cpus(c) > 1 &&
		   c->received.n >= QC_ENOUGH_PACKETS && qc_pressed(c, QC_WORKING)) {
		finding = qc_report(c, spinning(c).measured && spinning(c).x < 1 ? QC_POSSIBLE :
										   QC_LIKELY);
		qc_finding_evidence(
			finding,
			"%u CPUs run the handler flows-shared, which takes one lock for every packet.",
			working_cpus(c));
		if (spinning(c).measured)
			qc_finding_evidence(
				finding,
				" So far, %.0f%% of the samples in receive polls wait for a lock.",
				spinning(c).x);
	} else {
		return;
	}
	if (c->figure[QC_FIG_HANDLER].x > 0 && c->sum->scope == QC_SCOPE_PATH)
		qc_finding_evidence(finding, " The handler takes %.0f of a packet's %.0f cycles.",
				    c->figure[QC_FIG_HANDLER].x, c->figure[QC_FIG_CYCLES].x);
	advise_own_state(finding, c);
}

/* In percent of one CPU. */
static double handler_busy(const struct qc_case *c)
{
	double most = 0;
	unsigned int i;

	for (i = 0; i < c->nr_loads; i++)
		most = fmax(most, c->load[i].busy.x);
	return fmin(most, 100) * handler_percent(c) / 100;
}

void qc_rule_slow_handler(struct qc_case *c)
{
	bool alone = c->sum->scope == QC_SCOPE_HANDLER;
	struct qc_finding *finding;

	if (qc_found(c, QC_FIND_SHARED_STATE, false) || handler_percent(c) < HANDLER_DOMINATES ||
	    handler_busy(c) < (alone ? QC_LOADED : HANDLER_BUSY))
		return;
	finding = qc_report(c, QC_CERTAIN);
	qc_finding_evidence(finding, "The handler %s takes %.0f cycles a packet",
			    c->sum->handler.name, c->figure[QC_FIG_HANDLER].x);
	if (!alone)
		qc_finding_evidence(finding, ", %.0f%% of the whole", handler_percent(c));
	qc_finding_evidence(finding, ". On the busiest queue, that is %.0f%% of a CPU.",
			    handler_busy(c));
	qc_finding_fix(
		finding,
		"Do less for each packet, or move the work out of the poll. To see where its time goes: perf top -g");
}

static void tell_cost(struct qc_finding *finding, const struct qc_case *c)
{
	const struct qc_figure *figure = c->figure;
	const struct qc_function *top = spinning(c).measured && c->profile->count ?
						c->profile->function :
						NULL;

	if (figure[QC_FIG_CYCLES].measured && c->sum->scope == QC_SCOPE_PATH)
		qc_finding_evidence(finding, " A packet takes %.0f cycles.",
				    figure[QC_FIG_CYCLES].x);
	if (figure[QC_FIG_RX].measured)
		qc_finding_evidence(finding,
				    " The driver has %.0f of them, the stack %.0f and the handler %.0f.",
				    figure[QC_FIG_RX].x, figure[QC_FIG_STACK].x,
				    figure[QC_FIG_HANDLER].x);
	if (top)
		qc_finding_evidence(finding,
				    " The costliest function is %s, with %.0f%% of the samples.",
				    top->name, qc_profile_percent(c->profile, top->samples).x);
}

/* In text, softirqs are full too if they take most of a CPU that has nothing left. */
static bool is_saturated(const struct qc_case *c)
{
	if (!c->pasted)
		return c->busy.x >= QC_SATURATED;
	if (!c->of_machine || !c->busy.measured)
		return false;
	return c->busy.x >= QC_SATURATED - 5 ||
	       (c->busy.x >= 65 &&
		qc_cpu_busy_percent(qc_cpus_find(c->cpus, c->busy_cpu.n)).x >= 95);
}

void qc_rule_saturated(struct qc_case *c)
{
	struct qc_finding *finding;

	if (!is_saturated(c) || qc_found(c, c->id, false))
		return;
	finding = qc_report(c, QC_CERTAIN);
	if (c->busy_cpu.measured && !(c->pasted && c->cpus->count == 1))
		qc_finding_evidence(finding, "CPU %" PRIu64, c->busy_cpu.n);
	else
		qc_finding_evidence(finding, "A CPU");
	qc_finding_evidence(finding, " spent %.0f%% of the time %s.", c->busy.x,
			    c->load->busy.measured ? "receiving" : "in softirqs");
	tell_cost(finding, c);
	qc_finding_fix(
		finding,
		"Spread the load over more queues and CPUs, or cut the work per packet. To see where the time goes: perf top -g");
	if (c->busy_cpu.measured)
		qc_finding_fix(finding, " -C %" PRIu64, c->busy_cpu.n);
}

/* Devices that cannot hold an interrupt back report the same settings. */
static bool is_unmoderated(const struct qc_case *c)
{
	return !qc_is_driver(c, "virtio_net") && !qc_setting(c, QC_SET_ADAPTIVE_RX).n &&
	       !qc_fact(c, QC_FACT_DEFER_HARD_IRQS).n &&
	       (qc_is_off(qc_setting(c, QC_SET_RX_USECS)) ||
		qc_setting(c, QC_SET_RX_FRAMES).n == 1);
}

/* Polls that had packets, or failing those, interrupts. */
static double wakeups(const struct qc_case *c, const char **what)
{
	struct qc_value polls = qc_queues_total(&c->sum->rx, QC_POLLS);
	double interrupts = 0;
	unsigned int i;

	*what = "poll";
	if (polls.measured && polls.n)
		return (double)polls.n;
	*what = "interrupt";
	for (i = 0; i < c->sum->platform.queues.count; i++)
		interrupts += (double)qc_queue_fact(&c->sum->platform, i, QC_QUEUE_INTERRUPTS).n;
	return interrupts;
}

static void advise_moderation(struct qc_finding *finding, const struct qc_case *c)
{
	if (qc_is_freebsd(c))
		qc_finding_fix(
			finding,
			"If the delay does no harm, raise hw.bce.rx_ticks and hw.bce.rx_quick_cons_trip in /boot/loader.conf.");
	else if (qc_is_driver(c, "virtio_net"))
		qc_finding_fix(
			finding,
			"If the delay does no harm: echo 2 > /sys/class/net/%s/napi_defer_hard_irqs; echo 50000 > /sys/class/net/%s/gro_flush_timeout",
			c->port, c->port);
	else
		qc_finding_fix(
			finding,
			"Use the fewest queues that drop nothing. If the delay does no harm: %s%s",
			qc_coalescing_command(c, 100),
			qc_setting(c, QC_SET_RX_FRAMES).n ? " rx-frames 64" : "");
}

/* Text gives a rate of interrupts. Packets may be of another time, or missing. */
static void judge_interrupt_rate(const struct qc_case *c, double rate)
{
	bool counted = c->received.measured && c->seconds > 0;
	struct qc_finding *finding;
	double batch;

	if (2 * rate < STORM * (working_cpus(c) ?: 1))
		return;
	batch = counted ? (double)c->received.n / c->seconds / rate : 0;
	if (batch >= SMALL_BATCH)
		return;
	finding = qc_report(c, counted ? QC_LIKELY : QC_POSSIBLE);
	qc_finding_evidence(finding, "The port takes %.0f interrupts a second", rate);
	if (counted)
		qc_finding_evidence(finding, ", with %.1f packets to each", batch);
	qc_finding_evidence(finding, ".");
	advise_moderation(finding, c);
}

void qc_rule_small_batches(struct qc_case *c)
{
	const char *what;
	double count = wakeups(c, &what), cpus = working_cpus(c) ?: 1;
	double batch = (double)c->received.n / fmax(count, 1);
	double rate = c->seconds > 0 ? count / c->seconds : 0;
	struct qc_finding *finding;

	if (c->pasted && *what == 'i') {
		judge_interrupt_rate(c, (double)c->pasted->interrupts_per_second.n);
		return;
	}
	if (c->pasted && !c->received.measured)
		batch = c->weight / fmax(count, 1);
	if (c->sum->path == QC_PATH_DPDK || count * batch < QC_ENOUGH_PACKETS ||
	    batch >= SMALL_BATCH * (1 + is_unmoderated(c)) ||
	    rate < (is_unmoderated(c) ? UNMODERATED : STORM * cpus))
		return;
	finding = qc_report(c, QC_LIKELY);
	qc_finding_evidence(finding, "There are %.0f %ss a second, with %.1f packets to each.",
			    rate, what, batch);
	if (is_unmoderated(c))
		qc_finding_evidence(finding, " Interrupt moderation is off.");
	advise_moderation(finding, c);
}
