/* SPDX-License-Identifier: GPL-2.0 */
/* What latency.bpf.c tells the tool: an event each time a packet passes a probe. */
#ifndef QC_CMD_LATENCY_EVENTS_H
#define QC_CMD_LATENCY_EVENTS_H

#include <qcycles/base.h>

enum qc_latency_event_kind {
	QC_EV_RECEIVED, /* by the stack, from the port */
	QC_EV_REUSED, /* the skb is now a packet that we do not follow */
	QC_EV_PASSED, /* it was received from another device */
	QC_EV_ENQUEUED, /* on a datagram socket */
	QC_EV_SEGMENT, /* TCP has taken it */
	QC_EV_COPIED, /* a TCP socket was read up to @sequence */
	QC_EV_CLOSED, /* a TCP socket is gone */
	QC_EV_RETURNED, /* the reader has left its system call */
	QC_EV_SENT, /* to the port's qdisc */
	QC_EV_FORWARDED, /* to some qdisc, and not followed there */
	QC_EV_STARTED, /* the driver was given it */
	QC_EV_POSTED, /* the driver has returned */
	QC_EV_REFUSED, /* it has returned busy */
	QC_EV_CONSUMED,
	QC_EV_DROPPED,
};

#define QC_NO_QUEUE 0xffff
#define QC_COMM_SIZE 16

struct qc_packet {
	u32 length;
	u16 source_port;
	u16 destination_port;
	u8 protocol; /* IP's; 0 if it is not IP */
};

struct qc_process {
	u32 pid;
	char name[QC_COMM_SIZE];
};

/* Times are of CLOCK_MONOTONIC, and 0 where they are not known. */
struct qc_latency_event {
	u64 time;
	u64 skb;
	u64 head; /* the skb's buffer, which its clones share */
	u64 socket;
	union {
		struct {
			u64 interrupt;
			u64 poll;
			u64 handed; /* by the driver, before GRO and RPS */
		};
		struct {
			u64 called; /* the thread's send or receive call */
			u64 woken;
			u64 running;
		};
	};
	u64 output; /* when IP began to send it */
	u32 kind;
	u32 thread;
	u32 sequence;
	u16 queue;
	u16 cpu;
	/* SEGMENT: it has new data. ENQUEUED: for UDP. Else: in a receive call. */
	bool yes;
	struct qc_packet packet;
	struct qc_process process;
};

/* Attaching to these takes milliseconds, so each is counted by itself. */
enum qc_probed {
	QC_FN_SCHEDULE,
	QC_FN_POLL,
	QC_FN_READABLE,
	QC_FN_CONSUME_UDP,
	QC_FN_IP_OUTPUT,
	QC_FN_IP6_OUTPUT,
	QC_NR_FUNCTIONS,
};

/* One CPU's counts, and then its state. */
struct qc_latency_cpu {
	u64 calls[QC_NR_FUNCTIONS];
	u64 hits; /* of tracepoints */
	u64 interrupt; /* when the one that runs now began */
	u64 softirq;
	u64 poll;
	u64 poll_interrupt;
	u64 address;
};

#endif /* QC_CMD_LATENCY_EVENTS_H */
