// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/text.h"
#include "record/drops.h"
#include "record/indicators.h"
#include "record/interval.h"

/* Once a sum is not measured, and so has a reason, it stays that way. */
static void add_value(struct qc_value *sum, struct qc_value first, struct qc_value last)
{
	if (sum->why)
		return;
	if (first.measured && last.measured)
		*sum = qc_value(sum->n + last.n - first.n);
	else
		*sum = qc_no_value(qc_why(last.measured ? first.why : last.why));
}

static void add_hist(struct qc_hist *sum, const struct qc_hist *first, const struct qc_hist *last)
{
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		sum->bucket[i] += last->bucket[i] - (first ? first->bucket[i] : 0);
}

/* Sources list every queue that has counted, so a new one started at 0. */
static void add_queue(struct qc_queue *sum, const struct qc_queue *first,
		      const struct qc_queue *last)
{
	unsigned int i;

	add_value(&sum->timed, first ? first->timed : qc_value(0), last->timed);
	for (i = 0; i < QC_NR_COUNTERS; i++)
		add_value(&sum->count[i], first ? first->count[i] : qc_value(0), last->count[i]);
	for (i = 0; i < QC_NR_DELAYS; i++)
		add_value(&sum->delay[i], first ? first->delay[i] : qc_value(0), last->delay[i]);
	for (i = 0; i < QC_NR_HISTS; i++)
		add_hist(&sum->hist[i], first ? &first->hist[i] : NULL, &last->hist[i]);
	memcpy(sum->gauge, last->gauge, sizeof(sum->gauge));
}

static int add_queues(struct qc_queues *sums, const struct qc_queues *first,
		      const struct qc_queues *last)
{
	unsigned int i;

	for (i = 0; i < last->count; i++) {
		const struct qc_queue *queue = &last->queue[i];
		struct qc_queue *sum = qc_queues_get(sums, queue->index);

		if (!sum)
			return -1;
		add_queue(sum, qc_queues_find(first, queue->index), queue);
	}
	return 0;
}

static void add_handler(struct qc_handler *sum, const struct qc_handler *first,
			const struct qc_handler *last)
{
	unsigned int i;

	for (i = 0; i < QC_NR_WORK; i++)
		add_value(&sum->work[i], first->work[i], last->work[i]);
	add_hist(&sum->cost, &first->cost, &last->cost);
}

static void take_identity(struct qc_snapshot *sum, const struct qc_snapshot *last)
{
	sum->machine = last->machine;
	sum->port = last->port;
	sum->time_ns = last->time_ns;
	sum->tsc_khz = last->tsc_khz;
	sum->source = last->source;
	sum->estimated = last->estimated;
	sum->path = last->path;
	sum->scope = last->scope;
	QC_TEXT_SET(sum->handler.name, last->handler.name);
}

static bool same_work(const struct qc_snapshot *a, const struct qc_snapshot *b)
{
	return a->source == b->source && a->path == b->path && a->scope == b->scope &&
	       a->estimated == b->estimated && !strcmp(a->handler.name, b->handler.name);
}

/* A row is of one path and handler: the first that had packets. */
static const char *choose_work(struct qc_interval *interval, const struct qc_snapshot *last)
{
	struct qc_snapshot *sum = &interval->sum;

	if (!interval->steps || same_work(sum, last))
		return NULL;
	if (qc_queues_total(&sum->rx, QC_PACKETS).n)
		return "another path or handler was running";
	interval->skipped_ns += sum->clock_ns;
	interval->drops_broken = NULL;
	interval->steps = 0;
	qc_snapshot_free(sum);
	return NULL;
}

int qc_interval_add(struct qc_interval *interval, const struct qc_snapshot *first,
		    const struct qc_snapshot *last, struct qc_error *err)
{
	const char *fault = qc_step_fault(first, last);
	struct qc_snapshot *sum = &interval->sum;

	if (!fault)
		fault = choose_work(interval, last);
	if (!fault || !interval->steps)
		take_identity(sum, last);
	if (fault) {
		interval->skipped_ns += qc_sub(last->clock_ns, first->clock_ns);
		interval->skipped_why = fault;
		return 0;
	}

	if (!interval->steps++ || first->level < sum->level)
		sum->level = first->level;
	if (last->level < sum->level)
		sum->level = last->level;
	sum->clock_ns += last->clock_ns - first->clock_ns;
	sum->skew += first->skew + last->skew;
	add_value(&sum->received, first->received, last->received);
	add_value(&sum->received_bytes, first->received_bytes, last->received_bytes);
	add_handler(&sum->handler, &first->handler, &last->handler);
	if (add_queues(&sum->rx, &first->rx, &last->rx) ||
	    add_queues(&sum->tx, &first->tx, &last->tx) ||
	    add_queues(&sum->unqueued, &first->unqueued, &last->unqueued) ||
	    qc_cpus_add(&sum->cpus, &first->cpus, &last->cpus) ||
	    qc_indicators_add(&sum->nic, &first->nic, &last->nic) ||
	    qc_ledger_add(&sum->ledger, first, last) || qc_events_add(&sum->events, first, last) ||
	    qc_platform_add(&sum->platform, first, last))
		return qc_no_memory(err);
	/* For the last readers of the old members. */
	if (last->drops_unseen)
		sum->ledger.unseen[QC_AT_RING] = last->drops_unseen;
	sum->drops_unseen = qc_drops_unseen(&sum->ledger);
	interval->drops_broken = qc_drops_reset(&sum->ledger);
	sum->drops.count = 0;
	return qc_drops_by_reason(&sum->drops, &sum->ledger) ? qc_no_memory(err) : 0;
}

void qc_interval_free(struct qc_interval *interval)
{
	qc_snapshot_free(&interval->sum);
	memset(interval, 0, sizeof(*interval));
}

int qc_row_between(struct qc_row *row, const struct qc_snapshot *first,
		   const struct qc_snapshot *last, struct qc_error *err)
{
	struct qc_interval interval = {};
	int ret = qc_interval_add(&interval, first, last, err);

	if (!ret)
		ret = qc_row_of_interval(row, &interval, err);
	qc_interval_free(&interval);
	return ret;
}
