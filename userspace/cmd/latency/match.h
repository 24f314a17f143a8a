/* SPDX-License-Identifier: GPL-2.0 */
/* Joining the probes' events into the times of single packets. */
#ifndef QC_CMD_LATENCY_MATCH_H
#define QC_CMD_LATENCY_MATCH_H

#include <sys/queue.h>

#include "cmd/latency/model.h"

#define QC_FLIGHT_BITS 12
#define QC_FLIGHT_SLOTS (1U << QC_FLIGHT_BITS)

/* What a packet waits for. Its key is an skb, but where it says otherwise. */
enum qc_awaiting {
	QC_AWAITS_SOCKET,
	QC_AWAITS_READ,
	QC_AWAITS_COPY, /* a TCP socket */
	QC_AWAITS_RETURN, /* a thread */
	QC_AWAITS_DRIVER,
	QC_AWAITS_POST,
	QC_AWAITS_COMPLETION,
};

/* A packet in flight. A time is 0 until the packet gets there. */
struct qc_flight {
	LIST_ENTRY(qc_flight) link;
	enum qc_awaiting awaits;
	u64 key;
	u64 head;
	bool cloned; /* for a socket, which then stands for the packet */
	u16 cpu; /* on which the driver was given it */
	u32 sequence;
	struct qc_latency_event first; /* RECEIVED or SENT */
	struct qc_latency_event read; /* CONSUMED or COPIED */
	u64 enqueued;
	u64 started;
	u64 posted;
};

/**
 * struct qc_matcher - starts zeroed, but for the first four
 * @totals: gets each packet's times
 * @start: of the run
 * @missing: for each function, why it has no probe, or NULL
 * @process: only the packets of this name or pid, or NULL
 * @waiting: packets in a queue or with a reader, whose end is sure to show
 * @latest: when a packet was last taken on
 * @flights: the packets in flight, by key
 * @by_head: the skb that was last received into a buffer
 * @senders: who last sent on a socket
 */
struct qc_matcher {
	struct qc_latency_totals totals;
	u64 start;
	const char *missing[QC_NR_FUNCTIONS];
	const char *process;
	u64 waiting;
	u64 latest;
	LIST_HEAD(, qc_flight) flights[QC_FLIGHT_SLOTS];
	u64 by_head[QC_FLIGHT_SLOTS];
	struct {
		u64 socket;
		struct qc_process process;
	} senders[QC_FLIGHT_SLOTS];
};

/* Events come in the order of their writing. */
void qc_match(struct qc_matcher *matcher, const struct qc_latency_event *event);

/* Gives up on all that are still on their way, at the end of a window. */
void qc_match_flush(struct qc_matcher *matcher);

/* stages.c: @end is when it met @fate, or 0 if that is not known. */
void qc_flight_stages(struct qc_packet_times *times, const struct qc_matcher *matcher,
		      const struct qc_flight *flight, enum qc_latency_fate fate, u64 end);

#endif /* QC_CMD_LATENCY_MATCH_H */
