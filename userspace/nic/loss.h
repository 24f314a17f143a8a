/* SPDX-License-Identifier: GPL-2.0 */
/* Where a counter stands on a packet's way, and what it counts. */
#ifndef QC_NIC_LOSS_H
#define QC_NIC_LOSS_H

/* In the order that a packet passes them. */
enum qc_place {
	QC_AT_WIRE, /* damaged, too long or too short */
	QC_AT_FILTER, /* the NIC's address and rule filters */
	QC_AT_PLATFORM, /* a cloud's limits */
	QC_AT_NIC_BUFFER,
	QC_AT_RING,
	QC_AT_NIC, /* one of the last two: the counter does not tell which */
	QC_AT_ALLOCATION,
	QC_AT_DRIVER, /* from here on, a packet may be counted as received */
	QC_AT_XDP,
	QC_AT_XDP_SOCKET,
	QC_AT_BACKLOG,
	QC_AT_STACK, /* past the taps: it and the UDP sockets are one reader */
	QC_AT_HOOK, /* from here on, each reader has its own copy of a packet */
	QC_AT_CAPMOD,
	QC_AT_PACKET_SOCKET,
	QC_AT_UDP_SOCKET,
	QC_NR_PLACES,
};

enum qc_loss_kind {
	QC_LOST,
	QC_HARMLESS, /* discarded on purpose, or not meant for this machine */
	QC_FAILURES, /* events that need not have cost a packet */
	QC_PART, /* one queue's or one socket's share of another line */
	QC_REFUSED, /* it was for this host, whose configuration turned it away */
	QC_UNEXPLAINED, /* the kernel dropped it, and does not say why */
	QC_NR_LOSS_KINDS,
};

#endif /* QC_NIC_LOSS_H */
