// SPDX-License-Identifier: GPL-2.0
#include "record/interval.h"
#include "record/ledger/drops.h"
#include "record/ledger/losses.h"

static struct qc_value count_of(const struct qc_snapshot *snapshot)
{
	struct qc_value total = qc_queues_total(&snapshot->rx, QC_PACKETS);

	/* The queues miss what came through the backlog, as in a row's packets. */
	if (snapshot->source != QC_SOURCE_HOOKS && snapshot->received.measured)
		return snapshot->received;
	if (total.measured && snapshot->rx.count && !snapshot->estimated)
		return total;
	return snapshot->received;
}

static struct qc_value received(const struct qc_snapshot *first, const struct qc_snapshot *last)
{
	struct qc_value then = count_of(first), now = count_of(last);
	const char *fault = qc_step_fault(first, last);

	if (fault || !then.measured || !now.measured || now.n < then.n)
		return qc_no_value(fault);
	return qc_value(now.n - then.n);
}

/* Why a @step that has only the drops tells nothing. */
static const char *why_unknown(const struct qc_ledger *step, const struct qc_snapshot *first,
			       const struct qc_snapshot *last)
{
	const char *why = qc_step_fault(first, last) ?: qc_drops_reset(step);

	if (!why && !step->count)
		return qc_why(qc_drops_unseen(step));
	return why;
}

int qc_losses_between(struct qc_losses *losses, const struct qc_snapshot *first,
		      const struct qc_snapshot *last, struct qc_error *err)
{
	struct qc_ledger step = {};
	int ret = qc_ledger_add(&step, first, last);
	struct qc_loss_totals totals = qc_ledger_totals(&step);
	const char *why = step.measured ? NULL : why_unknown(&step, first, last);

	losses->total = why ? qc_no_value(why) : qc_value(totals.lost);
	losses->unreceived = why ? 0 : totals.unreceived;
	losses->received = received(first, last);
	qc_ledger_free(&step);
	return ret ? qc_no_memory(err) : 0;
}
