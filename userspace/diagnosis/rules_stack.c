// SPDX-License-Identifier: GPL-2.0
/* Rules on what happens after the driver: the backlog, taps and sockets. */
#include "diagnosis/rules.h"

#define MAX_NAMED 4

/* Spanning tree and LLDP add a frame or two a second on most networks. */
#define MIN_STACK_DROPS 20

#define MIN_SQUEEZES 100
#define PACKETS_PER_SQUEEZE 200000

static u64 add_up_cpus(const struct qc_case *c, enum qc_cpu_fact fact, unsigned int *top)
{
	const struct qc_platform *platform = &c->sum->platform;
	unsigned int cpu;
	u64 sum = 0;

	for (cpu = 0, *top = 0; cpu < platform->cpus.count; cpu++) {
		sum += qc_cpu_fact(platform, cpu, fact).n;
		if (qc_cpu_fact(platform, cpu, fact).n > qc_cpu_fact(platform, *top, fact).n)
			*top = cpu;
	}
	return sum;
}

static const char *cpu_word(const struct qc_case *c)
{
	return c->pasted && c->pasted->spread.cpu_guessed ? "row" : "CPU";
}

void qc_rule_backlog_full(struct qc_case *c)
{
	struct qc_finding *finding;
	unsigned int cpu;

	if (!qc_lost_at(c, QC_AT_BACKLOG))
		return;
	finding = qc_report_loss(c, QC_CERTAIN, QC_AT_BACKLOG);
	finding->port[0] = '\0';
	qc_finding_evidence(
		finding,
		" That is the second column of /proc/net/softnet_stat, and is of all ports.");
	if (add_up_cpus(c, QC_CPU_RECEIVED_RPS, &cpu))
		qc_finding_evidence(finding, " RPS is on, and hands most work to %s %u.",
				    cpu_word(c), cpu);
	qc_finding_fix(finding,
		       "For bursts: sysctl net.core.netdev_max_backlog=%" PRIu64
		       ". For a steady excess, put more CPUs in /sys/class/net/%s/queues/rx-*/rps_cpus",
		       4 * qc_fact(c, QC_FACT_NETDEV_MAX_BACKLOG).n ?: 10000, c->port);
}

static void tell_owner(struct qc_finding *finding, const struct qc_loss *loss)
{
	if (loss->place == QC_AT_HOOK)
		qc_finding_evidence(finding, "the hook %s%s%s", loss->name,
				    *loss->process ? " of the module " : "", loss->process);
	else if (loss->pid)
		qc_finding_evidence(finding, "%s (pid %" PRIu64 ")", loss->process, loss->pid);
	else
		qc_finding_evidence(finding, "%s",
				    *loss->process ? loss->process : "an unknown process");
}

static void tell_sockets(struct qc_finding *finding, const struct qc_case *c, enum qc_place place)
{
	const struct qc_loss *loss;
	unsigned int told = 0;

	qc_for_each_loss(loss, &c->ledger) {
		if (loss->place != place || !loss->inode || !loss->n.n || told++ >= MAX_NAMED)
			continue;
		qc_finding_evidence(finding, "%sThe socket of ", *finding->evidence ? " " : "");
		tell_owner(finding, loss);
		qc_finding_evidence(finding, ", for %s, dropped %s%" PRIu64 " packets in %.1f s.",
				    loss->name, loss->at_least ? "at least " : "", loss->n.n,
				    c->seconds);
	}
}

static void report_packet_sockets(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_loss(c, QC_CERTAIN, QC_AT_PACKET_SOCKET);

	if (!c->pasted)
		finding->evidence[0] = '\0';
	tell_sockets(finding, c, QC_AT_PACKET_SOCKET);
	qc_finding_fix(
		finding,
		"For bursts, give the reader a larger buffer, as with tcpdump -B 65536. For a steady excess, filter or cut the packets, or share them among readers with PACKET_FANOUT, on CPUs that take no interrupts. To list the readers: ss -0pm");
}

static void report_udp(const struct qc_case *c)
{
	struct qc_finding *finding = qc_report_loss(c, QC_CERTAIN, QC_AT_UDP_SOCKET);
	u64 size = 4 * qc_fact(c, QC_FACT_RMEM_MAX).n;

	finding->port[0] = '\0';
	qc_finding_evidence(finding, " That is UDP's count, and is of all ports.");
	tell_sockets(finding, c, QC_AT_UDP_SOCKET);
	size = size > 8 << 20 ? size : 8 << 20;
	qc_finding_fix(
		finding,
		"For a steady excess, read faster, or with several SO_REUSEPORT sockets. For bursts, restart the reader after: sysctl net.core.rmem_max=%" PRIu64
		" net.core.rmem_default=%" PRIu64,
		size, size);
}

void qc_rule_socket_full(struct qc_case *c)
{
	if (qc_lost_at(c, QC_AT_PACKET_SOCKET))
		report_packet_sockets(c);
	if (qc_lost_at(c, QC_AT_UDP_SOCKET))
		report_udp(c);
	if (qc_lost_at(c, QC_AT_CAPMOD))
		qc_finding_fix(
			qc_report_loss(c, QC_CERTAIN, QC_AT_CAPMOD),
			"For bursts, load capmod with a larger ring_mb. For a steady excess, capture less with a filter or a snaplen, or write to a faster disk.");
}

void qc_rule_stack_drops(struct qc_case *c)
{
	u64 dropped = qc_ledger_totals(&c->ledger).unexplained.n;
	struct qc_finding *finding;

	if (dropped < MIN_STACK_DROPS)
		return;
	finding = qc_report(c, QC_LIKELY);
	qc_finding_evidence(
		finding,
		"The interface's dropped count %s %" PRIu64
		" beyond what the NIC's counters explain. The stack counts frames of an unknown protocol or VLAN there, at any load. They are not among the lost packets.",
		qc_count_verb(c), dropped);
	qc_finding_fix(
		finding,
		"Usually none is needed. To see what they are: tcpdump -eni %s 'not ip and not ip6 and not arp'",
		c->port);
}

/* The sockets of a fanout group share out one copy. */
static bool is_new_tap(const struct qc_ledger *ledger, const struct qc_loss *tap)
{
	const struct qc_loss *earlier;

	for (earlier = ledger->line; tap->fanout.measured && earlier < tap; earlier++)
		if (earlier->tap && earlier->fanout.measured && earlier->fanout.n == tap->fanout.n)
			return false;
	return tap->tap;
}

void qc_rule_extra_tap(struct qc_case *c)
{
	bool capmod = c->sum->path == QC_PATH_CAPMOD;
	unsigned int taps = 0, told = 0;
	const struct qc_loss *loss;
	struct qc_finding *finding;

	qc_for_each_loss(loss, &c->ledger)
		taps += is_new_tap(&c->ledger, loss);
	/* A lone reader that loses packets is the capture itself, and is named. */
	if (!taps || c->received.n < QC_ENOUGH_PACKETS || c->sum->path == QC_PATH_DRIVER ||
	    (taps + capmod == 1 && qc_lost_at(c, QC_AT_PACKET_SOCKET)))
		return;
	finding = qc_report(c, taps + capmod > 1 ? QC_CERTAIN : QC_LIKELY);
	qc_finding_evidence(finding, "Each of the %" PRIu64 " packets also goes to ",
			    c->received.n);
	qc_for_each_loss(loss, &c->ledger) {
		if (!is_new_tap(&c->ledger, loss) || told++ >= MAX_NAMED)
			continue;
		qc_finding_evidence(finding, told > 1 ? ", and to " : "");
		tell_owner(finding, loss);
		if (loss->machine_wide)
			qc_finding_evidence(finding, ", which listens on every port");
	}
	qc_finding_evidence(finding, ".");
	if (taps > MAX_NAMED)
		qc_finding_evidence(finding, " There are %u taps in all.", taps);
	if (c->figure[QC_FIG_STACK].measured)
		qc_finding_evidence(finding,
				    " The stack, taps included, takes %.0f of a packet's %.0f cycles.",
				    c->figure[QC_FIG_STACK].x, c->figure[QC_FIG_CYCLES].x);
	qc_finding_fix(
		finding,
		"Unless it is the capture that you want, stop it or bind it to another port. To list the taps: ss -0p; cat /proc/net/ptype");
}

/* A squeeze is no loss, so a watched port must have lost packets as well. */
void qc_rule_budget_squeezed(struct qc_case *c)
{
	u64 budget = qc_fact(c, QC_FACT_NETDEV_BUDGET).n ?: 300;
	u64 usecs = qc_fact(c, QC_FACT_NETDEV_BUDGET_USECS).n ?: 8000;
	bool lost = qc_found(c, QC_FIND_RING_FULL, c->pasted) ||
		    qc_found(c, QC_FIND_NIC_BUFFER_FULL, c->pasted);
	struct qc_finding *finding;
	unsigned int cpu;
	u64 squeezes = add_up_cpus(c, QC_CPU_TIME_SQUEEZE, &cpu);

	if (squeezes < MIN_SQUEEZES || (!lost && !c->pasted) ||
	    squeezes < c->received.n / PACKETS_PER_SQUEEZE)
		return;
	finding = qc_report(c, lost && !qc_is_totals(c) ? QC_LIKELY : QC_POSSIBLE);
	finding->port[0] = '\0';
	qc_finding_evidence(
		finding,
		"time_squeeze %s %" PRIu64 ", most of it in %s %u, for %" PRIu64
		" packets. Each time, the softirq stopped with work left. That alone loses nothing.",
		qc_count_verb(c), squeezes, cpu_word(c), cpu, c->received.n);
	qc_finding_fix(finding,
		       "If a ring overflows at the same times: sysctl net.core.netdev_budget=%" PRIu64
		       " net.core.netdev_budget_usecs=%" PRIu64,
		       2 * budget, 2 * usecs);
}
