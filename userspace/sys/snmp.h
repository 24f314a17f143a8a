/* SPDX-License-Identifier: GPL-2.0 */
/* The protocols' counters, of the network namespace that this thread is in. */
#ifndef QC_SYS_SNMP_H
#define QC_SYS_SNMP_H

#include "base/stats.h"

/* Appends those that can be read, under nstat's names. Fails only for memory. */
int qc_snmp_read(struct qc_stats *stats);

/* The packets that connection tracking had no room for. */
struct qc_value qc_conntrack_drops(void);

/* Of the raw sockets that are open. */
struct qc_value qc_raw_socket_drops(void);

#endif /* QC_SYS_SNMP_H */
