// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/trace/model.h"

static void raise_to(struct qc_value *longest, u64 cycles)
{
	if (cycles >= longest->n)
		*longest = qc_value(cycles);
}

static void count_poll(struct qc_traced_queue *queue, const struct qc_traced_poll *poll)
{
	queue->polls++;
	queue->packets += poll->packets;
	queue->gaps += poll->after_gap;
	queue->last_end = poll->end;
	raise_to(&queue->longest_poll, qc_sub(poll->end, poll->start));
	if (poll->irq)
		raise_to(&queue->longest_wait, qc_sub(poll->start, poll->irq));
}

int qc_trace_add(struct qc_trace *trace, struct qc_traced_poll poll)
{
	u64 earliest = poll.irq && poll.irq < poll.start ? poll.irq : poll.start;

	/* Pages that are never touched cost nothing. */
	if (!trace->poll)
		trace->poll = calloc(QC_MAX_POLLS, sizeof(poll));
	if (!trace->poll)
		return -1;
	if (trace->count == QC_MAX_POLLS) {
		trace->full = true;
		return 0;
	}
	if (!trace->count || earliest < trace->origin)
		trace->origin = earliest;
	poll.previous_end = trace->queue[poll.queue].last_end;
	count_poll(&trace->queue[poll.queue], &poll);
	trace->poll[trace->count++] = poll;
	return 0;
}

void qc_trace_free(struct qc_trace *trace)
{
	free(trace->poll);
	memset(trace, 0, sizeof(*trace));
}
