// SPDX-License-Identifier: GPL-2.0
/* A packet's stages from its timestamps. They neither overlap nor leave a gap. */
#include "cmd/latency/match.h"

#define NO_INTERRUPT \
	"no interrupt started the poll: the queue was still busy, or is polled by a timer"
#define NO_POLL "the packets came in no NAPI poll, as with busy polling or a virtual device"
#define NO_READER \
	"no receive call took the packets: they were dropped, forwarded, kept by the kernel or copied to a mapped ring"
#define NO_READ "no probe saw the packets being read"
#define NO_SOCKET "the packets were read before the socket's probe saw them"
#define NO_CALL "the packets were not read by a plain receive call, as with io_uring"
#define NO_SENDER \
	"the packets left outside a send call, as when TCP's window opens or the kernel forwards"
#define NO_IP "the packets did not pass through IP, as from a packet socket"
#define NO_DRIVER "the packets were dropped or segmented before the driver"
#define NO_COMPLETION \
	"the driver did not keep the packets until they were sent, as on a virtual device"

/* Timestamps from two CPUs may be out of order by a little. */
static struct qc_value between(u64 from, u64 to, const char *why)
{
	return from && to ? qc_value(qc_sub(to, from)) : qc_no_value(why);
}

static u64 first_known(u64 a, u64 b, u64 c)
{
	if (a)
		return a;
	return b ?: c;
}

static u64 later(u64 a, u64 b)
{
	return a > b ? a : b;
}

/*
 * From the socket to the end of the call, the reader is waking up, or in the
 * call that takes the packet. For the rest, the packet just lies there.
 */
static void reader_stages(struct qc_packet_times *times, const struct qc_flight *flight, u64 end,
			  const char *no_socket)
{
	const struct qc_latency_event *read = &flight->read;
	struct qc_value *stage = times->stage;
	u64 from = flight->enqueued, wakeup, call;

	if (!from) {
		stage[QC_IN_STACK] = qc_no_value(no_socket);
		stage[QC_IN_SOCKET] = stage[QC_IN_STACK];
		stage[QC_IN_WAKEUP] = stage[QC_IN_STACK];
		stage[QC_IN_RECEIVE] = stage[QC_IN_STACK];
		stage[QC_TOTAL] = between(times->start, end ?: read->time, NULL);
		return;
	}
	wakeup = qc_sub(read->running, later(read->woken, from));
	call = end ? later(later(read->called, read->running), from) : read->time;
	stage[QC_IN_SOCKET] = qc_value(qc_sub(call, from + wakeup));
	stage[QC_IN_WAKEUP] = qc_value(wakeup);
	stage[QC_IN_RECEIVE] = between(call, end, NO_CALL);
}

static void stages_in(struct qc_packet_times *times, const char *const *missing,
		      const struct qc_flight *flight, u64 end)
{
	const struct qc_latency_event *first = &flight->first;
	const char *no_poll = missing[QC_FN_POLL] ?: NO_POLL;
	const char *no_interrupt = first->poll ? missing[QC_FN_SCHEDULE] : no_poll;
	const char *no_reader = NO_READER;
	struct qc_value *stage = times->stage;

	if (times->fate == QC_FATE_QUEUED)
		no_reader = missing[QC_FN_CONSUME_UDP] ?: NO_READ;
	times->start = first_known(first->interrupt, first->poll, first->handed);
	times->process = flight->read.process;
	stage[QC_IN_INTERRUPT] = between(first->interrupt, first->poll,
					 no_interrupt ?: NO_INTERRUPT);
	stage[QC_IN_POLL] = between(first->poll, first->handed, no_poll);
	stage[QC_IN_STACK] = between(first->handed, flight->enqueued ?: end, NULL);
	stage[QC_IN_SOCKET] = between(flight->enqueued, end, no_reader);
	stage[QC_IN_WAKEUP] = qc_no_value(no_reader);
	stage[QC_IN_RECEIVE] = qc_no_value(no_reader);
	if (times->fate == QC_FATE_READ)
		reader_stages(times, flight, end, missing[QC_FN_READABLE] ?: NO_SOCKET);
}

static void stages_out(struct qc_packet_times *times, const char *const *missing,
		       const struct qc_flight *flight, u64 end)
{
	const struct qc_latency_event *first = &flight->first;
	struct qc_value *stage = times->stage;
	const char *no_ip = NO_IP;

	if (missing[QC_FN_IP_OUTPUT])
		no_ip = qc_intern("%s, so it is a part of send", missing[QC_FN_IP_OUTPUT]);
	times->start = first_known(first->called, first->output, first->time);
	times->process = first->process;
	stage[QC_OUT_SEND] = between(first->called, first->output ?: first->time, NO_SENDER);
	stage[QC_OUT_STACK] = between(first->output, first->time, no_ip);
	stage[QC_OUT_QDISC] = between(first->time, flight->started ?: end, NULL);
	stage[QC_OUT_DOORBELL] = between(flight->started, flight->posted ?: end, NO_DRIVER);
	stage[QC_OUT_COMPLETION] = between(times->fate == QC_FATE_FORWARDED ? 0 : flight->posted,
					   end, flight->started ? NO_COMPLETION : NO_DRIVER);
}

void qc_flight_stages(struct qc_packet_times *times, const struct qc_matcher *matcher,
		      const struct qc_flight *flight, enum qc_latency_fate fate, u64 end)
{
	bool out = flight->first.kind == QC_EV_SENT;

	*times = (struct qc_packet_times){
		.direction = out ? QC_OUT : QC_IN,
		.fate = fate,
		.queue = flight->first.queue,
		.packet = flight->first.packet,
	};
	(out ? stages_out : stages_in)(times, matcher->missing, flight, end);
	times->start = qc_sub(times->start, matcher->start);
	times->process.name[QC_COMM_SIZE - 1] = '\0';
	qc_text_clean(times->process.name);
}
