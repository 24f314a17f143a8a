// SPDX-License-Identifier: GPL-2.0
/* Adding a ledger up, with no packet in a total twice. */
#include <sys/param.h>

#include "record/ledger/ledger.h"

struct qc_value qc_ledger_at(const struct qc_ledger *ledger, enum qc_place place,
			     enum qc_loss_kind kind)
{
	struct qc_value sum = qc_no_value(ledger->unseen[place]);
	const struct qc_loss *loss;

	qc_for_each_loss(loss, ledger) {
		if (loss->place != place || loss->kind != kind)
			continue;
		if (loss->n.measured)
			sum = qc_value(sum.n + loss->n.n);
		else if (!sum.measured)
			sum = loss->n;
	}
	return sum;
}

struct qc_value qc_ledger_queue(const struct qc_ledger *ledger, unsigned int index)
{
	const struct qc_loss *loss;
	bool counted = false, reset = false;
	u64 sum = 0;

	qc_for_each_loss(loss, ledger) {
		counted |= loss->by_queue && loss->place == QC_AT_RING;
		if (loss->place >= QC_AT_XDP || !loss->queue.measured || loss->queue.n != index)
			continue;
		sum += loss->n.n;
		reset |= loss->at_least;
	}
	if (!counted)
		return qc_no_value("the driver does not count ring drops by queue");
	return reset ? qc_no_value("its drop counter was reset") : qc_value(sum);
}

static u64 lost_by(const struct qc_loss *loss, bool here)
{
	return loss->kind == QC_LOST && !(here && loss->machine_wide) ? qc_loss_own(loss) : 0;
}

static bool is_the_hosts(const struct qc_loss *loss)
{
	return loss->place == QC_AT_STACK || loss->place == QC_AT_UDP_SOCKET;
}

/* No packet goes to two sockets of one fanout group. */
static bool same_reader(const struct qc_loss *a, const struct qc_loss *b)
{
	return a == b || (is_the_hosts(a) && is_the_hosts(b)) ||
	       (a->fanout.measured && b->fanout.measured && a->fanout.n == b->fanout.n);
}

static u64 reader_lost(const struct qc_ledger *ledger, const struct qc_loss *reader, bool here)
{
	const struct qc_loss *loss;
	u64 sum = 0;

	qc_for_each_loss(loss, ledger)
		if (same_reader(reader, loss))
			sum += lost_by(loss, here);
	return sum;
}

/* What the reader's run has come to, or 0 if it lost nothing in the step before. */
static u64 run_so_far(const struct qc_ledger *sum, const struct qc_loss *reader)
{
	const struct qc_loss *loss;

	qc_for_each_loss(loss, sum)
		if (loss->run && same_reader(reader, loss))
			return loss->run;
	return 0;
}

void qc_ledger_follow_readers(struct qc_ledger *sum, const struct qc_ledger *step)
{
	struct qc_loss *rise, *line;

	qc_for_each_loss(rise, step) {
		line = qc_ledger_find(sum, rise);
		if (line && lost_by(rise, false))
			rise->run = (run_so_far(sum, line) ?: sum->readers_lost) +
				    reader_lost(step, rise, false);
	}
	qc_for_each_loss(line, sum) {
		rise = qc_ledger_find(step, line);
		line->run = rise ? rise->run : 0;
		sum->readers_lost = MAX(sum->readers_lost, line->run);
	}
}

/* Sets *@overlap if a reader's losses had to be left out. */
static u64 lost(const struct qc_ledger *ledger, bool here, bool *overlap)
{
	u64 on_the_way = 0, readers = 0, left_out = 0, worst = 0;
	const struct qc_loss *loss;

	qc_for_each_loss(loss, ledger) {
		if (loss->place < QC_AT_STACK) {
			on_the_way += lost_by(loss, here);
		} else if (lost_by(loss, here)) {
			readers += lost_by(loss, here);
			worst = MAX(worst, reader_lost(ledger, loss, here));
		} else {
			left_out += lost_by(loss, false);
		}
	}
	worst = MAX(worst, qc_clamp((s64)qc_sub(ledger->readers_lost, left_out), readers));
	*overlap |= readers > worst;
	return on_the_way + worst;
}

struct qc_value qc_ledger_unaccounted(const struct qc_ledger *ledger)
{
	const struct qc_loss *loss, *late = NULL;
	u64 explained = ledger->skew;

	if (!ledger->dropped.measured)
		return ledger->dropped;
	qc_for_each_loss(loss, ledger) {
		if (!loss->in_dropped || !loss->n.n)
			continue;
		if (loss->estimated)
			return qc_no_value("rx_dropped holds drops that were sampled");
		explained += loss->n.n;
		if (loss->place < QC_AT_ALLOCATION)
			late = loss;
	}
	/* Drivers copy a NIC's register into rx_dropped at times of their own. */
	if (late && ledger->dropped.n > explained)
		return qc_no_value(
			qc_intern("rx_dropped holds %s too, read at another time", late->name));
	return qc_value(qc_sub(ledger->dropped.n, explained));
}

static bool is_short(const struct qc_loss *loss)
{
	return loss->at_least || !loss->n.measured || qc_loss_own(loss) < loss->n.n;
}

static void add_line(struct qc_loss_totals *totals, const struct qc_loss *loss)
{
	u64 n = qc_loss_own(loss);

	switch (loss->kind) {
	case QC_LOST:
		totals->at_least |= loss->place != QC_AT_HOOK && is_short(loss);
		totals->estimated |= loss->estimated && n;
		totals->unreceived += loss->place < QC_AT_DRIVER ? n : 0;
		break;
	case QC_REFUSED:
		totals->refused.n += n;
		totals->refused_at_least |= is_short(loss);
		totals->refused_estimated |= loss->estimated && n;
		break;
	case QC_HARMLESS:
		totals->harmless += n;
		break;
	case QC_UNEXPLAINED:
		if (n)
			totals->unexplained = qc_value(totals->unexplained.n + n);
		totals->at_least |= !!loss->n.n;
		totals->refused_at_least |= !!loss->n.n;
		break;
	default:
		break;
	}
}

struct qc_loss_totals qc_ledger_totals(const struct qc_ledger *ledger)
{
	struct qc_loss_totals totals = {
		.unexplained = qc_ledger_unaccounted(ledger),
		.refused = qc_value(0),
		.refused_at_least = ledger->unseen[QC_AT_STACK],
	};
	const struct qc_loss *loss;
	unsigned int i;

	totals.lost = lost(ledger, false, &totals.at_least);
	totals.lost_here = lost(ledger, true, &totals.at_least);
	for (i = 0; i < QC_NR_PLACES; i++)
		totals.at_least |= !!ledger->unseen[i];
	/* With every reason seen, it is no unknown protocol, and may well be a loss. */
	totals.at_least |= ledger->has_stack && totals.unexplained.n;
	qc_for_each_loss(loss, ledger)
		add_line(&totals, loss);
	if (!ledger->has_stack)
		totals.refused = qc_no_value(QC_NO_STACK);
	return totals;
}
