/* SPDX-License-Identifier: GPL-2.0 */
/* Queue statistics through netlink, where newer drivers have moved them. */
#ifndef QC_SYS_QSTATS_H
#define QC_SYS_QSTATS_H

#include "record/snapshot.h"

/*
 * Adds each receive queue with its packets and bytes. It adds none before Linux
 * 6.9, or if the driver has none. Any user may ask.
 */
void qc_qstats_read(struct qc_queues *rx, unsigned int ifindex);

#endif /* QC_SYS_QSTATS_H */
