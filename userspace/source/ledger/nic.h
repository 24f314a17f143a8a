/* SPDX-License-Identifier: GPL-2.0 */
/* Picking a driver's losses out of its counters, by its entry in nic/. */
#ifndef QC_SOURCE_LEDGER_NIC_H
#define QC_SOURCE_LEDGER_NIC_H

#include "record/snapshot.h"
#include "sys/link.h"

/* From the snapshot's NIC and netdev counters. All of these fail only for memory. */
int qc_nic_fill_ledger(struct qc_snapshot *snapshot);

/* The same for a live port. It first adds the standard counters that the entry uses. */
int qc_nic_read_ledger(struct qc_snapshot *snapshot, const struct qc_link *link);

/* Only the lines of "ethtool -S --all-groups", whatever the driver. */
int qc_nic_add_groups(struct qc_snapshot *snapshot);

#endif /* QC_SOURCE_LEDGER_NIC_H */
