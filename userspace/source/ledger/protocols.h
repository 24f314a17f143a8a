/* SPDX-License-Identifier: GPL-2.0 */
/* The drops that a namespace's protocols count, for all its ports together. */
#ifndef QC_SOURCE_LEDGER_PROTOCOLS_H
#define QC_SOURCE_LEDGER_PROTOCOLS_H

#include "source/drops/drops.h"

/* Of one namespace, at the last reading. Starts zeroed. */
struct qc_protocols {
	struct qc_stats snmp;
	u64 sent; /* its own packets, since the reading before */
	struct qc_value conntrack;
	struct qc_value raw;
};

/*
 * Both read the namespace that this thread is in, and add what has risen to @reading.
 *
 * Rises also go to the machine-wide @lines, unless the probes count them by port as they
 * are @traced. @reading's counters of UDP are those of @home alone. Fails only for memory.
 */
int qc_protocols_read(struct qc_protocols *last, struct qc_drops_reading *reading,
		      struct qc_ledger *lines, bool traced, bool home);

/* The counters that only tell two kinds of one reason apart. They come after the probes. */
void qc_protocols_read_late(struct qc_protocols *last, struct qc_drops_reading *reading);

#endif /* QC_SOURCE_LEDGER_PROTOCOLS_H */
