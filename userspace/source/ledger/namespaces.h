/* SPDX-License-Identifier: GPL-2.0 */
/* The network namespaces that a port reaches, each with its counters and sockets. */
#ifndef QC_SOURCE_LEDGER_NAMESPACES_H
#define QC_SOURCE_LEDGER_NAMESPACES_H

#include "source/ledger/parts.h"
#include "source/ledger/protocols.h"

/**
 * struct qc_namespace - as it was last read
 * @netns: its cookie
 * @out_of_reach: it cannot be entered, and is not searched for again
 * @protocols: its counters
 * @links: its interfaces, just before its counters were read
 * @packet: its packet sockets
 * @udp: its UDP sockets
 */
struct qc_namespace {
	u64 netns;
	bool out_of_reach;
	struct qc_protocols protocols;
	struct qc_links links;
	struct qc_packet_sockets packet;
	struct qc_udp_sockets udp;
};

/* Starts zeroed. */
struct qc_namespaces {
	struct qc_namespace home;

	QC_DECLARE_ARRAY(struct qc_namespace *, other, count);
	bool too_many;
};

/* Adds those that @members have come to, and forgets those that they have left. */
int qc_namespaces_follow(struct qc_namespaces *all, const struct qc_members *members);

/*
 * Calls @work in each, ours first, until one fails for memory. If one cannot be entered,
 * @ledger says so.
 */
int qc_namespaces_each(struct qc_namespaces *all, struct qc_ledger *ledger,
		       int (*work)(struct qc_namespace *one, void *data), void *data);
void qc_namespaces_free(struct qc_namespaces *all);

#endif /* QC_SOURCE_LEDGER_NAMESPACES_H */
