// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/latency/match.h"

static unsigned int slot(u64 key)
{
	return key * 0x9e3779b97f4a7c15 >> (64 - QC_FLIGHT_BITS);
}

static bool is_outgoing(const struct qc_flight *flight)
{
	return flight->first.kind == QC_MARK_SENT;
}

static void insert(struct qc_matcher *matcher, struct qc_flight *flight, enum qc_awaiting awaits,
		   u64 key)
{
	flight->awaits = awaits;
	flight->key = key;
	matcher->waiting += awaits != QC_AWAITS_SOCKET;
	LIST_INSERT_HEAD(&matcher->flights[slot(key)], flight, link);
}

static void take_out(struct qc_matcher *matcher, struct qc_flight *flight)
{
	matcher->waiting -= flight->awaits != QC_AWAITS_SOCKET;
	LIST_REMOVE(flight, link);
}

static void advance(struct qc_matcher *matcher, struct qc_flight *flight, enum qc_awaiting awaits,
		    u64 key)
{
	take_out(matcher, flight);
	insert(matcher, flight, awaits, key);
}

static void forget(struct qc_matcher *matcher, struct qc_flight *flight)
{
	take_out(matcher, flight);
	free(flight);
}

static bool is_wanted(const char *filter, const struct qc_process *process)
{
	u64 pid;

	if (!filter)
		return true;
	if (qc_parse_u64(filter, 10, &pid))
		return process->pid == pid;
	/* The kernel keeps only the start of a name. */
	return process->pid && !strncmp(filter, process->name, QC_COMM_SIZE - 1);
}

static void land(struct qc_matcher *matcher, struct qc_flight *flight, enum qc_ending fate, u64 end)
{
	struct qc_passage passage;

	qc_flight_stages(&passage, matcher, flight, fate, end);
	if (matcher->totals.latency->way[passage.direction].watched &&
	    is_wanted(matcher->process, &passage.process) &&
	    (!flight->cloned || flight->enqueued || flight->read.thread))
		qc_latency_add(&matcher->totals, &passage);
	forget(matcher, flight);
}

static struct qc_flight *find_skb(const struct qc_matcher *matcher, u64 skb)
{
	struct qc_flight *flight;

	LIST_FOREACH(flight, &matcher->flights[slot(skb)], link)
	if (flight->key == skb && flight->awaits != QC_AWAITS_COPY &&
	    flight->awaits != QC_AWAITS_RETURN)
		return flight;
	return NULL;
}

static struct qc_flight *new_flight(struct qc_matcher *matcher)
{
	struct qc_flight *flight = malloc(sizeof(*flight));

	matcher->totals.out_of_memory |= !flight;
	return flight;
}

/* TCP sends much from softirqs, where no thread tells whose it is. */
static void name_sender(struct qc_matcher *matcher, struct qc_mark *mark)
{
	typeof(matcher->senders[0]) *last = &matcher->senders[slot(mark->socket)];

	if (mark->process.pid) {
		last->socket = mark->socket;
		last->process = mark->process;
	} else if (last->socket == mark->socket) {
		mark->process = last->process;
	}
}

static void take_off(struct qc_matcher *matcher, const struct qc_mark *mark)
{
	struct qc_flight *flight = new_flight(matcher);

	if (!flight)
		return;
	matcher->latest = mark->time;
	*flight = (struct qc_flight){ .head = mark->head, .first = *mark };
	if (is_outgoing(flight))
		name_sender(matcher, &flight->first);
	else
		matcher->by_head[slot(mark->head)] = mark->skb;
	insert(matcher, flight, is_outgoing(flight) ? QC_AWAITS_DRIVER : QC_AWAITS_SOCKET,
	       mark->skb);
}

static void enqueue(struct qc_matcher *matcher, struct qc_flight *flight,
		    const struct qc_mark *mark)
{
	flight->enqueued = mark->time;
	if (mark->yes && matcher->missing[QC_FN_CONSUME_UDP])
		land(matcher, flight, QC_END_QUEUED, 0);
	else
		advance(matcher, flight, QC_AWAITS_READ, mark->skb);
}

static void enqueue_clone(struct qc_matcher *matcher, const struct qc_mark *mark)
{
	struct qc_flight *original = find_skb(matcher, matcher->by_head[slot(mark->head)]);
	struct qc_flight *clone;

	if (!original || original->head != mark->head || original->awaits != QC_AWAITS_SOCKET)
		return;
	clone = new_flight(matcher);
	if (!clone)
		return;
	*clone = *original;
	clone->cloned = false;
	original->cloned = true;
	insert(matcher, clone, QC_AWAITS_SOCKET, mark->skb);
	enqueue(matcher, clone, mark);
}

static void was_read(struct qc_matcher *matcher, struct qc_flight *flight,
		     const struct qc_mark *mark)
{
	flight->read = *mark;
	advance(matcher, flight, QC_AWAITS_RETURN, mark->thread);
}

/*
 * A reader on another CPU may take a packet before the probe on the socket has
 * seen it. That it was consumed inside a receive call then gives it away.
 */
static void step_in(struct qc_matcher *matcher, struct qc_flight *flight,
		    const struct qc_mark *mark)
{
	bool queued = flight->awaits == QC_AWAITS_READ;

	if (mark->kind == QC_MARK_CONSUMED && mark->thread && (queued || mark->yes)) {
		was_read(matcher, flight, mark);
	} else if (mark->kind == QC_MARK_DROPPED) {
		land(matcher, flight, QC_END_DROPPED, mark->time);
	} else if (mark->kind == QC_MARK_CONSUMED && queued) {
		land(matcher, flight, QC_END_QUEUED, 0);
	} else if (mark->kind == QC_MARK_CONSUMED ||
		   (mark->kind == QC_MARK_SEGMENT && !mark->yes)) {
		land(matcher, flight, QC_END_CONSUMED, mark->time);
	} else if (mark->kind == QC_MARK_FORWARDED) {
		land(matcher, flight, QC_END_FORWARDED, mark->time);
	} else if (mark->kind == QC_MARK_SEGMENT) {
		flight->enqueued = mark->time;
		flight->sequence = mark->sequence;
		advance(matcher, flight, QC_AWAITS_COPY, mark->socket);
	} else if (mark->kind == QC_MARK_ENQUEUED && !queued) {
		enqueue(matcher, flight, mark);
	}
}

static void step_out(struct qc_matcher *matcher, struct qc_flight *flight,
		     const struct qc_mark *mark)
{
	bool started = flight->awaits != QC_AWAITS_DRIVER;

	if (mark->kind == QC_MARK_STARTED && !started) {
		flight->started = mark->time;
		flight->cpu = mark->cpu;
		flight->awaits = QC_AWAITS_POST;
	} else if (mark->kind == QC_MARK_REFUSED) {
		flight->started = 0;
		flight->awaits = QC_AWAITS_DRIVER;
	} else if (mark->kind == QC_MARK_POSTED && flight->awaits == QC_AWAITS_POST) {
		flight->posted = mark->time;
		flight->awaits = QC_AWAITS_COMPLETION;
	} else if (mark->kind == QC_MARK_CONSUMED) {
		land(matcher, flight, started ? QC_END_COMPLETED : QC_END_SEGMENTED, mark->time);
	} else if (mark->kind == QC_MARK_DROPPED) {
		/* Some drivers, such as bnx2, free what they sent as a drop. */
		bool sent = flight->posted || (started && mark->cpu != flight->cpu);

		land(matcher, flight, sent ? QC_END_COMPLETED : QC_END_DROPPED, mark->time);
	} else if (mark->kind == QC_MARK_PASSED || mark->kind == QC_MARK_FORWARDED) {
		land(matcher, flight, QC_END_FORWARDED, mark->time);
	}
}

/* A mark of a TCP socket or of a thread, which may be for many packets. */
static void step_many(struct qc_matcher *matcher, const struct qc_mark *mark)
{
	bool tcp = mark->kind != QC_MARK_RETURNED;
	u64 key = tcp ? mark->socket : mark->thread;
	struct qc_flight *flight, *next;

	for (flight = LIST_FIRST(&matcher->flights[slot(key)]); flight; flight = next) {
		next = LIST_NEXT(flight, link);
		if (flight->key != key ||
		    flight->awaits != (tcp ? QC_AWAITS_COPY : QC_AWAITS_RETURN))
			continue;
		if (!tcp)
			land(matcher, flight, QC_END_READ,
			     mark->yes && mark->called == flight->read.called ? mark->time : 0);
		else if (mark->kind == QC_MARK_CLOSED)
			land(matcher, flight, QC_END_DROPPED, mark->time);
		else if (mark->sequence - flight->sequence <= INT32_MAX)
			was_read(matcher, flight, mark);
	}
}

/* Some skbs are freed without a trace, and their address is then used again. */
static bool is_stale(const struct qc_flight *flight, const struct qc_mark *mark)
{
	if (mark->kind == QC_MARK_RECEIVED || mark->kind == QC_MARK_REUSED)
		return true;
	/* On the way out, a driver may give the skb a larger buffer. */
	return is_outgoing(flight) ? mark->kind == QC_MARK_SENT : mark->head != flight->head;
}

void qc_match(struct qc_matcher *matcher, const struct qc_mark *mark)
{
	struct qc_flight *flight;

	if (mark->kind == QC_MARK_COPIED || mark->kind == QC_MARK_CLOSED ||
	    mark->kind == QC_MARK_RETURNED) {
		step_many(matcher, mark);
		return;
	}
	flight = find_skb(matcher, mark->skb);
	if (flight && is_stale(flight, mark)) {
		forget(matcher, flight);
		flight = NULL;
	}
	if (mark->kind == QC_MARK_SENT || mark->kind == QC_MARK_RECEIVED) {
		if (flight)
			land(matcher, flight, QC_END_FORWARDED, mark->time);
		take_off(matcher, mark);
	} else if (flight && is_outgoing(flight)) {
		step_out(matcher, flight, mark);
	} else if (flight) {
		step_in(matcher, flight, mark);
	} else if (mark->kind == QC_MARK_ENQUEUED) {
		enqueue_clone(matcher, mark);
	}
}

static void give_up(struct qc_matcher *matcher, struct qc_flight *flight)
{
	struct qc_latency_way *way = matcher->totals.latency->way;

	/* A kernel thread has no call to return from. */
	if (flight->awaits == QC_AWAITS_RETURN) {
		land(matcher, flight, QC_END_READ, 0);
		return;
	}
	if (!flight->cloned)
		way[is_outgoing(flight) ? QC_OUT : QC_IN].unfinished++;
	forget(matcher, flight);
}

void qc_match_flush(struct qc_matcher *matcher)
{
	struct qc_flight *flight, *next;
	unsigned int i;

	for (i = 0; i < QC_FLIGHT_SLOTS; i++)
		for (flight = LIST_FIRST(&matcher->flights[i]); flight; flight = next) {
			next = LIST_NEXT(flight, link);
			give_up(matcher, flight);
		}
}
