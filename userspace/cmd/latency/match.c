// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/latency/match.h"

static unsigned int slot(u64 key)
{
	return key * 0x9e3779b97f4a7c15 >> (64 - QC_FLIGHT_BITS);
}

static bool is_outgoing(const struct qc_flight *flight)
{
	return flight->first.kind == QC_EV_SENT;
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

static void finish(struct qc_matcher *matcher, struct qc_flight *flight, enum qc_latency_fate fate,
		   u64 end)
{
	struct qc_packet_times times;

	qc_flight_stages(&times, matcher, flight, fate, end);
	if (matcher->totals.latency->direction[times.direction].watched &&
	    is_wanted(matcher->process, &times.process) &&
	    (!flight->cloned || flight->enqueued || flight->read.thread))
		qc_latency_add(&matcher->totals, &times);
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
static void name_sender(struct qc_matcher *matcher, struct qc_latency_event *event)
{
	typeof(matcher->senders[0]) *last = &matcher->senders[slot(event->socket)];

	if (event->process.pid) {
		last->socket = event->socket;
		last->process = event->process;
	} else if (last->socket == event->socket) {
		event->process = last->process;
	}
}

static void follow(struct qc_matcher *matcher, const struct qc_latency_event *event)
{
	struct qc_flight *flight = new_flight(matcher);

	if (!flight)
		return;
	matcher->latest = event->time;
	*flight = (struct qc_flight){ .head = event->head, .first = *event };
	if (is_outgoing(flight))
		name_sender(matcher, &flight->first);
	else
		matcher->by_head[slot(event->head)] = event->skb;
	insert(matcher, flight, is_outgoing(flight) ? QC_AWAITS_DRIVER : QC_AWAITS_SOCKET,
	       event->skb);
}

static void enqueue(struct qc_matcher *matcher, struct qc_flight *flight,
		    const struct qc_latency_event *event)
{
	flight->enqueued = event->time;
	if (event->yes && matcher->missing[QC_FN_CONSUME_UDP])
		finish(matcher, flight, QC_FATE_QUEUED, 0);
	else
		advance(matcher, flight, QC_AWAITS_READ, event->skb);
}

static void enqueue_clone(struct qc_matcher *matcher, const struct qc_latency_event *event)
{
	struct qc_flight *original = find_skb(matcher, matcher->by_head[slot(event->head)]);
	struct qc_flight *clone;

	if (!original || original->head != event->head || original->awaits != QC_AWAITS_SOCKET)
		return;
	clone = new_flight(matcher);
	if (!clone)
		return;
	*clone = *original;
	clone->cloned = false;
	original->cloned = true;
	insert(matcher, clone, QC_AWAITS_SOCKET, event->skb);
	enqueue(matcher, clone, event);
}

static void was_read(struct qc_matcher *matcher, struct qc_flight *flight,
		     const struct qc_latency_event *event)
{
	flight->read = *event;
	advance(matcher, flight, QC_AWAITS_RETURN, event->thread);
}

/*
 * A reader on another CPU may take a packet before the probe on the socket has
 * seen it. That it was consumed inside a receive call then gives it away.
 */
static void step_in(struct qc_matcher *matcher, struct qc_flight *flight,
		    const struct qc_latency_event *event)
{
	bool queued = flight->awaits == QC_AWAITS_READ;

	if (event->kind == QC_EV_CONSUMED && event->thread && (queued || event->yes)) {
		was_read(matcher, flight, event);
	} else if (event->kind == QC_EV_DROPPED) {
		finish(matcher, flight, QC_FATE_DROPPED, event->time);
	} else if (event->kind == QC_EV_CONSUMED && queued) {
		finish(matcher, flight, QC_FATE_QUEUED, 0);
	} else if (event->kind == QC_EV_CONSUMED || (event->kind == QC_EV_SEGMENT && !event->yes)) {
		finish(matcher, flight, QC_FATE_CONSUMED, event->time);
	} else if (event->kind == QC_EV_FORWARDED) {
		finish(matcher, flight, QC_FATE_FORWARDED, event->time);
	} else if (event->kind == QC_EV_SEGMENT) {
		flight->enqueued = event->time;
		flight->sequence = event->sequence;
		advance(matcher, flight, QC_AWAITS_COPY, event->socket);
	} else if (event->kind == QC_EV_ENQUEUED && !queued) {
		enqueue(matcher, flight, event);
	}
}

static void step_out(struct qc_matcher *matcher, struct qc_flight *flight,
		     const struct qc_latency_event *event)
{
	bool started = flight->awaits != QC_AWAITS_DRIVER;

	if (event->kind == QC_EV_STARTED && !started) {
		flight->started = event->time;
		flight->cpu = event->cpu;
		flight->awaits = QC_AWAITS_POST;
	} else if (event->kind == QC_EV_REFUSED) {
		flight->started = 0;
		flight->awaits = QC_AWAITS_DRIVER;
	} else if (event->kind == QC_EV_POSTED && flight->awaits == QC_AWAITS_POST) {
		flight->posted = event->time;
		flight->awaits = QC_AWAITS_COMPLETION;
	} else if (event->kind == QC_EV_CONSUMED) {
		finish(matcher, flight, started ? QC_FATE_COMPLETED : QC_FATE_SEGMENTED,
		       event->time);
	} else if (event->kind == QC_EV_DROPPED) {
		/* Some drivers, such as bnx2, free what they sent as a drop. */
		bool sent = flight->posted || (started && event->cpu != flight->cpu);

		finish(matcher, flight, sent ? QC_FATE_COMPLETED : QC_FATE_DROPPED, event->time);
	} else if (event->kind == QC_EV_PASSED || event->kind == QC_EV_FORWARDED) {
		finish(matcher, flight, QC_FATE_FORWARDED, event->time);
	}
}

/* An event of a TCP socket or of a thread, which may be for many packets. */
static void step_many(struct qc_matcher *matcher, const struct qc_latency_event *event)
{
	bool tcp = event->kind != QC_EV_RETURNED;
	u64 key = tcp ? event->socket : event->thread;
	struct qc_flight *flight, *next;

	for (flight = LIST_FIRST(&matcher->flights[slot(key)]); flight; flight = next) {
		next = LIST_NEXT(flight, link);
		if (flight->key != key ||
		    flight->awaits != (tcp ? QC_AWAITS_COPY : QC_AWAITS_RETURN))
			continue;
		if (!tcp && event->yes && event->called == flight->read.called)
			finish(matcher, flight, QC_FATE_READ, event->time);
		else if (!tcp)
			finish(matcher, flight, QC_FATE_READ, 0);
		else if (event->kind == QC_EV_CLOSED)
			finish(matcher, flight, QC_FATE_DROPPED, event->time);
		else if (event->sequence - flight->sequence <= INT32_MAX)
			was_read(matcher, flight, event);
	}
}

/* Some skbs are freed without a trace, and their address is then used again. */
static bool is_stale(const struct qc_flight *flight, const struct qc_latency_event *event)
{
	if (event->kind == QC_EV_RECEIVED || event->kind == QC_EV_REUSED)
		return true;
	/* On the way out, a driver may give the skb a larger buffer. */
	return is_outgoing(flight) ? event->kind == QC_EV_SENT : event->head != flight->head;
}

void qc_match(struct qc_matcher *matcher, const struct qc_latency_event *event)
{
	struct qc_flight *flight;

	if (event->kind == QC_EV_COPIED || event->kind == QC_EV_CLOSED ||
	    event->kind == QC_EV_RETURNED) {
		step_many(matcher, event);
		return;
	}
	flight = find_skb(matcher, event->skb);
	if (flight && is_stale(flight, event)) {
		forget(matcher, flight);
		flight = NULL;
	}
	if (event->kind == QC_EV_SENT || event->kind == QC_EV_RECEIVED) {
		if (flight)
			finish(matcher, flight, QC_FATE_FORWARDED, event->time);
		follow(matcher, event);
	} else if (flight && is_outgoing(flight)) {
		step_out(matcher, flight, event);
	} else if (flight) {
		step_in(matcher, flight, event);
	} else if (event->kind == QC_EV_ENQUEUED) {
		enqueue_clone(matcher, event);
	}
}

static void give_up(struct qc_matcher *matcher, struct qc_flight *flight)
{
	struct qc_latency_direction *results = matcher->totals.latency->direction;

	/* A kernel thread has no call to return from. */
	if (flight->awaits == QC_AWAITS_RETURN) {
		finish(matcher, flight, QC_FATE_READ, 0);
		return;
	}
	if (!flight->cloned)
		results[is_outgoing(flight) ? QC_OUT : QC_IN].unfinished++;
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
