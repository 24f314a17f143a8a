// SPDX-License-Identifier: GPL-2.0
#include "record/interval.h"
#include "record/losses.h"

static struct qc_value count_of(const struct qc_snapshot *snapshot)
{
	struct qc_value total = qc_queues_total(&snapshot->rx, QC_PACKETS);

	/* The queues miss what came through the backlog, as in a row's packets. */
	if (snapshot->source != QC_SOURCE_HOOKS && snapshot->received.measured)
		return snapshot->received;
	return total.measured && snapshot->rx.count && !snapshot->estimated ? total :
									      snapshot->received;
}

static struct qc_value received(const struct qc_snapshot *first, const struct qc_snapshot *last)
{
	struct qc_value then = count_of(first), now = count_of(last);
	const char *fault = qc_step_fault(first, last);

	if (fault || !then.measured || !now.measured || now.n < then.n)
		return qc_no_value(fault);
	return qc_value(now.n - then.n);
}

static int from_ledger(struct qc_losses *losses, const struct qc_snapshot *first,
		       const struct qc_snapshot *last)
{
	struct qc_ledger step = {};
	int ret = qc_ledger_add(&step, first, last);
	struct qc_loss_totals totals = qc_ledger_totals(&step);

	losses->total = qc_value(totals.lost);
	losses->unreceived = totals.unreceived;
	qc_ledger_free(&step);
	return ret;
}

static int from_drops(struct qc_losses *losses, const struct qc_snapshot *first,
		      const struct qc_snapshot *last, struct qc_error *err)
{
	struct qc_interval step = {};
	int ret = qc_interval_add(&step, first, last, err);
	const char *why = step.skipped_why ?: step.drops_broken;
	unsigned int i;

	for (i = 0; i < step.sum.drops.count; i++)
		losses->unreceived += step.sum.drops.stat[i].n;
	if (why || !step.sum.drops.count)
		*losses = (struct qc_losses){ .total.why = why ?: last->drops_unseen };
	else
		losses->total = qc_value(losses->unreceived);
	qc_interval_free(&step);
	return ret;
}

int qc_losses_between(struct qc_losses *losses, const struct qc_snapshot *first,
		      const struct qc_snapshot *last, struct qc_error *err)
{
	*losses = (struct qc_losses){};
	if (!first->ledger.measured || !last->ledger.measured) {
		if (from_drops(losses, first, last, err))
			return -1;
	} else if (from_ledger(losses, first, last)) {
		return qc_no_memory(err);
	}
	losses->received = received(first, last);
	return 0;
}
