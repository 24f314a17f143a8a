// SPDX-License-Identifier: GPL-2.0
/* Adding a ledger up, with no packet in a total twice. */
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

static bool counts(const struct qc_loss *loss, bool here)
{
	return loss->kind == QC_LOST && !(here && loss->machine_wide);
}

/* No packet goes to two sockets of one fanout group. */
static bool same_reader(const struct qc_loss *a, const struct qc_loss *b)
{
	return a == b || (a->place == QC_AT_UDP_SOCKET && b->place == a->place) ||
	       (a->fanout.measured && b->fanout.measured && a->fanout.n == b->fanout.n);
}

static u64 reader_lost(const struct qc_ledger *ledger, const struct qc_loss *reader, bool here)
{
	const struct qc_loss *loss;
	u64 sum = 0;

	qc_for_each_loss(loss, ledger)
		if (counts(loss, here) && same_reader(reader, loss))
			sum += loss->n.n;
	return sum;
}

/* Sets *@overlap if a reader's losses had to be left out. */
static u64 lost(const struct qc_ledger *ledger, bool here, bool *overlap)
{
	u64 on_the_way = 0, readers = 0, worst = 0, one;
	const struct qc_loss *loss;

	qc_for_each_loss(loss, ledger) {
		if (!counts(loss, here) || !loss->n.n)
			continue;
		if (loss->place < QC_AT_HOOK) {
			on_the_way += loss->n.n;
			continue;
		}
		readers += loss->n.n;
		one = reader_lost(ledger, loss, here);
		worst = one > worst ? one : worst;
	}
	*overlap |= readers > worst;
	return on_the_way + worst;
}

static struct qc_value unexplained(const struct qc_ledger *ledger)
{
	const struct qc_loss *loss, *late = NULL;
	u64 explained = ledger->skew;

	if (!ledger->dropped.measured)
		return ledger->dropped;
	qc_for_each_loss(loss, ledger) {
		if (!loss->in_dropped || !loss->n.n)
			continue;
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

struct qc_loss_totals qc_ledger_totals(const struct qc_ledger *ledger)
{
	struct qc_loss_totals totals = { .unexplained = unexplained(ledger) };
	const struct qc_loss *loss;
	unsigned int i;

	totals.lost = lost(ledger, false, &totals.at_least);
	totals.lost_here = lost(ledger, true, &totals.at_least);
	for (i = 0; i < QC_NR_PLACES; i++)
		totals.at_least |= !!ledger->unseen[i];
	qc_for_each_loss(loss, ledger) {
		if (loss->kind == QC_HARMLESS)
			totals.harmless += loss->n.n;
		if (loss->kind != QC_LOST || loss->place == QC_AT_HOOK)
			continue;
		totals.at_least |= loss->at_least || !loss->n.measured;
		if (loss->place < QC_AT_DRIVER)
			totals.unreceived += loss->n.n;
	}
	return totals;
}
