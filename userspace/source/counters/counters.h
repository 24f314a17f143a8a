/* SPDX-License-Identifier: GPL-2.0 */
/* What any user can read of any port: its packets and drops, but no cycles. */
#ifndef QC_SOURCE_COUNTERS_COUNTERS_H
#define QC_SOURCE_COUNTERS_COUNTERS_H

#include "record/snapshot.h"
#include "sys/link.h"

/*
 * Fills @snapshot, which is not freed first, and @link. @untimed says why there
 * are no cycles. A failure leaves nothing to free.
 */
int qc_counters_read(struct qc_snapshot *snapshot, struct qc_link *link, const char *interface,
		     const char *untimed, struct qc_error *err);

/* Adds the queues that the NIC's counters tell of. Fails only for memory. */
int qc_counters_find_queues(struct qc_snapshot *snapshot);

/* Whether packets may reach it without a poll of its own, as on lo or veth. */
bool qc_port_is_virtual(const struct qc_port *port);

static inline bool qc_port_is_veth(const struct qc_port *port)
{
	return !strcmp(port->driver, "veth");
}

#endif /* QC_SOURCE_COUNTERS_COUNTERS_H */
