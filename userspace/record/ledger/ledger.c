// SPDX-License-Identifier: GPL-2.0
/* A ledger's lines, and their differences. */
#include <stdlib.h>

#include "base/clock.h"
#include "record/ledger/drops.h"
#include "record/snapshot.h"

/*
 * No 32-bit counter rises faster, so a larger jump is a reset. The fastest NIC
 * that has them is bnx2's 2.5G SerDes, at 3.7 million frames a second.
 */
#define MAX_NIC_LOSSES_PER_SECOND 4e6
#define MAX_KERNEL_LOSSES_PER_SECOND 2e7

const char *const qc_place_names[QC_NR_PLACES] = {
	[QC_AT_WIRE] = "wire",
	[QC_AT_FILTER] = "filter",
	[QC_AT_PLATFORM] = "platform",
	[QC_AT_NIC_BUFFER] = "nic_buffer",
	[QC_AT_RING] = "ring",
	[QC_AT_NIC] = "nic",
	[QC_AT_ALLOCATION] = "allocation",
	[QC_AT_DRIVER] = "driver",
	[QC_AT_XDP] = "xdp",
	[QC_AT_XDP_SOCKET] = "xdp_socket",
	[QC_AT_BACKLOG] = "backlog",
	[QC_AT_STACK] = "stack",
	[QC_AT_HOOK] = "hook",
	[QC_AT_CAPMOD] = "capmod",
	[QC_AT_PACKET_SOCKET] = "packet_socket",
	[QC_AT_UDP_SOCKET] = "udp_socket",
};

const char *const qc_loss_kind_names[QC_NR_LOSS_KINDS] = {
	[QC_LOST] = "lost", [QC_HARMLESS] = "harmless", [QC_FAILURES] = "failures",
	[QC_PART] = "part", [QC_REFUSED] = "refused",	[QC_UNEXPLAINED] = "unexplained",
};

const char *qc_place_title(enum qc_place place)
{
	static const char *const titles[QC_NR_PLACES] = {
		[QC_AT_FILTER] = "NIC filter",	   [QC_AT_NIC_BUFFER] = "NIC buffer",
		[QC_AT_NIC] = "NIC or ring",	   [QC_AT_XDP] = "XDP",
		[QC_AT_HOOK] = "kernel hook",	   [QC_AT_PACKET_SOCKET] = "packet socket",
		[QC_AT_UDP_SOCKET] = "UDP socket", [QC_AT_XDP_SOCKET] = "AF_XDP socket",
	};

	return titles[place] ?: qc_place_names[place];
}

struct qc_loss *qc_ledger_insert(struct qc_ledger *ledger, const struct qc_loss *loss)
{
	unsigned int at = ledger->count;

	if (at == QC_MAX_LOSSES)
		return NULL;
	while (at && ledger->line[at - 1].place > loss->place)
		at--;
	return qc_array_insert(ledger, line, count, at, loss);
}

bool qc_same_loss(const struct qc_loss *a, const struct qc_loss *b)
{
	return a->place == b->place && a->kind == b->kind && a->inode == b->inode &&
	       a->queue.n == b->queue.n && (a->inode || a->machine_wide == b->machine_wide) &&
	       !strcmp(a->name, b->name) && !strcmp(a->function, b->function) &&
	       (a->inode || !strcmp(a->port, b->port));
}

struct qc_loss *qc_ledger_find(const struct qc_ledger *ledger, const struct qc_loss *like)
{
	struct qc_loss *loss;

	qc_for_each_loss(loss, ledger)
		if (qc_same_loss(loss, like))
			return loss;
	return NULL;
}

struct qc_loss *qc_ledger_raise(struct qc_ledger *ledger, const struct qc_loss *like, u64 n)
{
	struct qc_loss *sum = qc_ledger_find(ledger, like) ?: qc_ledger_insert(ledger, like);

	if (sum)
		sum->n = qc_value(sum->n.n + n);
	return sum;
}

int qc_ledger_append(struct qc_ledger *ledger, const struct qc_ledger *more)
{
	const struct qc_loss *loss;

	qc_for_each_loss(loss, more)
		if (!qc_ledger_insert(ledger, loss))
			return -1;
	return 0;
}

struct qc_ledger qc_ledger_without_lines(const struct qc_ledger *ledger)
{
	struct qc_ledger copy = *ledger;

	copy.line = NULL;
	copy.count = 0;
	copy.line_capacity = 0;
	return copy;
}

void qc_ledger_free(struct qc_ledger *ledger)
{
	free(ledger->line);
	*ledger = (struct qc_ledger){};
}

/* These come into being at 0. Any other new line may have counted before. */
static bool starts_at_zero(const struct qc_loss *loss, const struct qc_ledger *before)
{
	if (loss->from_zero)
		return before->has_stack;
	return !before->unseen[loss->place] && (loss->kind == QC_PART || loss->place >= QC_AT_HOOK);
}

/* @loss comes with its latest total, and leaves with its rise. */
static void subtract(struct qc_loss *loss, const struct qc_ledger *before, u64 ns)
{
	const struct qc_loss *then = qc_ledger_find(before, loss);
	double rate = loss->place < QC_AT_BACKLOG ? MAX_NIC_LOSSES_PER_SECOND :
						    MAX_KERNEL_LOSSES_PER_SECOND;
	u32 wrapped;

	if (!loss->n.measured || (!then && starts_at_zero(loss, before)))
		return;
	loss->own.n = then ? qc_sub(loss->own.n, then->own.n) : 0;
	if (!then || !then->n.measured) {
		loss->n.n = 0;
		loss->at_least = true;
		return;
	}
	wrapped = loss->n.n - then->n.n;
	if (loss->n.n >= then->n.n) {
		loss->n.n -= then->n.n;
	} else if (loss->wraps32 && wrapped < rate * (qc_seconds(ns) + 1)) {
		loss->n.n = wrapped;
	} else {
		/* A sum over queues or CPUs also falls when one goes away. */
		loss->n.n = 0;
		loss->at_least = true;
	}
	loss->own.n = qc_clamp((s64)loss->own.n, loss->n.n);
}

static bool is_gone_and_idle(const struct qc_loss *loss, const struct qc_ledger *now)
{
	return loss->inode && !loss->n.n && !qc_ledger_find(now, loss);
}

/* Sockets come and go, and a long interval must not grow with them. */
static void forget_idle_sockets(struct qc_ledger *sum, const struct qc_ledger *now)
{
	struct qc_loss *loss;
	unsigned int kept = 0;

	qc_for_each_loss(loss, sum)
		if (!is_gone_and_idle(loss, now))
			sum->line[kept++] = *loss;
	sum->count = kept;
}

static int add_line(struct qc_ledger *sum, struct qc_loss rise)
{
	struct qc_loss *line = qc_ledger_find(sum, &rise);

	if (!line && sum->count == QC_MAX_LOSSES) {
		sum->unseen[rise.place] = "there are too many lines to keep";
		return 0;
	}
	if (!line)
		return qc_ledger_insert(sum, &rise) ? 0 : -1;
	rise.at_least |= line->at_least || line->n.measured != rise.n.measured;
	rise.estimated |= line->estimated;
	rise.run = line->run;
	if (line->own.measured || rise.own.measured)
		rise.own = qc_value(qc_loss_own(line) + qc_loss_own(&rise));
	if (line->n.measured)
		rise.n = qc_value(line->n.n + rise.n.n);
	*line = rise;
	return 0;
}

static void add_dropped(struct qc_ledger *sum, const struct qc_ledger *first,
			const struct qc_ledger *last)
{
	if (sum->dropped.why)
		return;
	if (!first->dropped.measured || !last->dropped.measured)
		sum->dropped = qc_no_value("there is no rx_dropped to explain");
	else if (last->dropped.n < first->dropped.n)
		sum->dropped = qc_no_value("rx_dropped was reset");
	else
		sum->dropped = qc_value(sum->dropped.n + last->dropped.n - first->dropped.n);
	sum->skew = last->skew;
}

static int add_lines(struct qc_ledger *sum, const struct qc_ledger *before,
		     const struct qc_ledger *now, u64 ns)
{
	struct qc_ledger step = {};
	const struct qc_loss *loss;
	int ret = 0;

	qc_for_each_loss(loss, now) {
		struct qc_loss rise = *loss;

		if (ret || (!(before->measured && now->measured) && loss->place > QC_AT_XDP))
			break;
		subtract(&rise, before, ns);
		ret = add_line(sum, rise);
		if (rise.n.n && rise.place >= QC_AT_STACK && !qc_ledger_insert(&step, &rise))
			ret = -1;
	}
	qc_ledger_follow_readers(sum, &step);
	qc_ledger_free(&step);
	return ret;
}

int qc_ledger_add(struct qc_ledger *sum, const struct qc_snapshot *first,
		  const struct qc_snapshot *last)
{
	const struct qc_ledger *before = &first->ledger, *now = &last->ledger;
	bool measured = before->measured && now->measured;
	const struct qc_loss *loss;
	unsigned int i;

	sum->measured |= measured;
	sum->has_stack |= before->has_stack && now->has_stack;
	forget_idle_sockets(sum, now);
	if (add_lines(sum, before, now, last->clock_ns - first->clock_ns))
		return -1;
	qc_for_each_loss(loss, before)
		if (qc_is_drop(loss) && !qc_ledger_find(now, loss))
			sum->unseen[loss->place] = "the set of drop counters changed";
	for (i = 0; i < QC_NR_PLACES; i++)
		sum->unseen[i] = now->unseen[i] ?: sum->unseen[i];
	if (measured)
		add_dropped(sum, before, now);
	return 0;
}
