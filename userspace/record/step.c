// SPDX-License-Identifier: GPL-2.0
/* Whether two snapshots may be subtracted. */
#include "record/interval.h"

static bool value_fell(struct qc_value first, struct qc_value last)
{
	return first.measured && last.measured && last.n < first.n;
}

static bool hist_fell(const struct qc_hist *first, const struct qc_hist *last)
{
	unsigned int i;

	for (i = 0; i < QC_HIST_BUCKETS; i++)
		if (last->bucket[i] < first->bucket[i])
			return true;
	return false;
}

static bool queue_fell(const struct qc_queue *first, const struct qc_queue *last)
{
	unsigned int i;

	if (!last)
		return first->count[QC_PACKETS].n > 0;
	if (value_fell(first->timed, last->timed))
		return true;
	/* capmod takes the timestamps' cost off each sample, which may go below 0. */
	for (i = 0; i < QC_NR_COUNTERS; i++)
		if (i != QC_SAMPLED_HANDLER && value_fell(first->count[i], last->count[i]))
			return true;
	for (i = 0; i < QC_NR_DELAYS; i++)
		if (value_fell(first->delay[i], last->delay[i]))
			return true;
	for (i = 0; i < QC_NR_HISTS; i++)
		if (hist_fell(&first->hist[i], &last->hist[i]))
			return true;
	return false;
}

static bool queues_fell(const struct qc_queues *first, const struct qc_queues *last)
{
	unsigned int i;

	for (i = 0; i < first->count; i++) {
		const struct qc_queue *queue = &first->queue[i];

		if (queue_fell(queue, qc_queues_find(last, queue->index)))
			return true;
	}
	return false;
}

static bool handler_fell(const struct qc_handler *first, const struct qc_handler *last)
{
	return value_fell(first->work[QC_WORK_PACKETS], last->work[QC_WORK_PACKETS]) ||
	       value_fell(first->work[QC_WORK_BYTES], last->work[QC_WORK_BYTES]) ||
	       hist_fell(&first->cost, &last->cost);
}

static u64 frames_counted(const struct qc_snapshot *snapshot)
{
	return qc_queues_total(&snapshot->rx, QC_PACKETS).n +
	       qc_queues_total(&snapshot->rx, QC_BAD_FRAMES).n;
}

/* The level can go off and come back between two snapshots. */
static bool missed_packets(const struct qc_snapshot *first, const struct qc_snapshot *last)
{
	u64 slack = first->skew + last->skew + QC_PACKETS_IN_FLIGHT * last->rx.count;
	u64 counted = qc_sub(frames_counted(last), frames_counted(first));

	return last->source == QC_SOURCE_HOOKS && first->received.measured &&
	       last->received.measured &&
	       qc_sub(last->received.n, first->received.n) > counted + slack;
}

const char *qc_step_fault(const struct qc_snapshot *first, const struct qc_snapshot *last)
{
	if (last->clock_ns <= first->clock_ns && first->clock_ns)
		return "the clock did not advance";
	if (first->source != last->source || first->estimated != last->estimated)
		return "the source changed";
	if (first->path != last->path || first->handler.generation != last->handler.generation ||
	    strcmp(first->handler.name, last->handler.name) != 0)
		return "capmod was loaded or unloaded";
	if (first->level == QC_LEVEL_OFF || last->level == QC_LEVEL_OFF ||
	    first->scope != last->scope)
		return "the level was off";
	if (first->generation != last->generation)
		return "the driver was reloaded";
	if (queues_fell(&first->rx, &last->rx) || queues_fell(&first->tx, &last->tx) ||
	    queues_fell(&first->unqueued, &last->unqueued) ||
	    value_fell(first->received, last->received) ||
	    value_fell(first->received_bytes, last->received_bytes) ||
	    handler_fell(&first->handler, &last->handler))
		return "a counter went back";
	if (missed_packets(first, last))
		return "the driver received packets that were not counted, as when the level is off";
	return NULL;
}
