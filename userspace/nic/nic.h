/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs from one NIC driver to the next.
 *
 * A pattern is a list of counters' names with '|' between them, in which '#'
 * stands for a queue's number. Of those in a loss counter's pattern, the first
 * that the driver has is the one that counts.
 */
#ifndef QC_NIC_NIC_H
#define QC_NIC_NIC_H

#include "base/stats.h"
#include "nic/loss.h"

enum {
	QC_OPTIONAL = 1 << 0, /* some versions or models lack it */
	QC_IN_DROPPED = 1 << 1, /* some versions add it to rx_dropped */
	QC_OF_NETDEV = 1 << 2, /* it is in "ip -s -s link", not "ethtool -S" */
};

/**
 * struct qc_nic_counter - a loss counter. No two of a driver overlap
 * @pattern: its names. Lines of one name, or of every queue, are added up
 * @place: where it counts
 * @kind: what
 * @flags: as above
 * @less: a pattern for packets that it holds and that are another counter's
 */
struct qc_nic_counter {
	const char *pattern;
	enum qc_place place;
	enum qc_loss_kind kind;
	unsigned int flags;
	const char *less;
};

/**
 * struct qc_nic - one driver
 * @driver: its name in "ethtool -i"
 * @marker: a pattern for counters that tell its saved text from others'
 * @packets: counters that add up to the packets received, up to the first NULL
 * @queue_packets: a pattern for those that add up to a queue's, or NULL.
 *	vmxnet3's have no number: they belong to the last "Rx Queue#" line
 * @counters: up to the first without a pattern. NULL means the netdev statistics
 * @wraps32: they have 32 bits
 * @drops_unseen: why they miss a full ring, or NULL
 * @lag_ms: how late they may be
 * @prompt_count: the netdev's rx_packets is up to date after every poll
 * @no_dpdk: why rebinding cannot give a DPDK row, or NULL
 */
struct qc_nic {
	const char *driver;
	const char *marker;
	const char *packets[4];
	const char *queue_packets;
	const struct qc_nic_counter *counters;
	bool wraps32;
	const char *drops_unseen;
	unsigned int lag_ms;
	bool prompt_count;
	const char *no_dpdk;
};

/* Never NULL: there is an entry for all other drivers. */
const struct qc_nic *qc_nic_find(const char *driver);

/* For going through them all. NULL past the last. */
const struct qc_nic *qc_nic_at(unsigned int index);

/* The driver whose counters these are, or "". */
const char *qc_nic_recognise(const struct qc_stats *counters);

/* Whether @name is one of @pattern's. @queue, unless NULL, gets its number. */
bool qc_nic_match(const char *pattern, const char *name, struct qc_value *queue);

/* The loss counter of @nic that @name in "ethtool -S" may be, or NULL. */
const struct qc_nic_counter *qc_nic_counter(const struct qc_nic *nic, const char *name);

/* The first of @pattern's names that @stats has, which goes to @name, summed. */
struct qc_value qc_nic_sum(const struct qc_stats *stats, const char *pattern,
			   char name[QC_NAME_SIZE]);

#endif /* QC_NIC_NIC_H */
