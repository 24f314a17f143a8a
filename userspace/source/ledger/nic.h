/* SPDX-License-Identifier: GPL-2.0 */
/* Picking a driver's losses out of its counters, by its entry in nic/. */
#ifndef QC_SOURCE_LEDGER_NIC_H
#define QC_SOURCE_LEDGER_NIC_H

#include "record/snapshot.h"

/* From the snapshot's NIC and netdev counters. Fails only for memory. */
int qc_nic_fill_ledger(struct qc_snapshot *snapshot);

#endif /* QC_SOURCE_LEDGER_NIC_H */
