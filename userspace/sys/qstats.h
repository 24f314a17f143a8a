/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Queues through netlink, where newer drivers have moved their statistics. There is
 * nothing before Linux 6.8, or if the driver has none. Any user may ask.
 */
#ifndef QC_SYS_QSTATS_H
#define QC_SYS_QSTATS_H

#include "record/snapshot.h"

/* Adds each receive queue with its packets and bytes. */
void qc_qstats_read(struct qc_queues *rx, unsigned int ifindex);

/*
 * Adds the counters of drops under netlink's names: the device's as "rx-hw-drops", and
 * a queue's as "rx-hw-drops[3]". Fails only for memory.
 */
int qc_qstats_drops(struct qc_stats *stats, unsigned int ifindex);

/* Fills in the interrupt of each of the first @count receive queues that has one. */
void qc_qstats_irqs(struct qc_value *irq, unsigned int count, unsigned int ifindex);

#endif /* QC_SYS_QSTATS_H */
