/* SPDX-License-Identifier: GPL-2.0 */
/* Snapshots from the saved output of "ethtool -S" or "sysctl dev.bce". */
#ifndef QC_SOURCE_TEXT_SAVED_H
#define QC_SOURCE_TEXT_SAVED_H

#include "record/snapshot.h"
#include "source/text/paste.h"

/* Ports are numbered: bce's units from 0, and then the one that ethtool shows. */
#define QC_SAVED_ETHTOOL 63
#define QC_SAVED_PORTS 64

/* A bit for each port that the text has counters of. */
u64 qc_saved_ports(const struct qc_paste *paste);

/* Fills a zeroed snapshot, which has no clock and needs freeing even on failure. */
int qc_saved_snapshot(struct qc_snapshot *snapshot, const struct qc_paste *paste, unsigned int port,
		      struct qc_error *err);

/* Puts one of our q_cycles counters in its queue. Fails only for memory. */
int qc_saved_take_cycles(struct qc_snapshot *snapshot, const char *name, u64 n);

/* Finds a counter of @port by the name that it has in a snapshot. */
const struct qc_stat *qc_saved_find(const struct qc_paste *paste, unsigned int port,
				    const char *name);

#endif /* QC_SOURCE_TEXT_SAVED_H */
