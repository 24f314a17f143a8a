/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a snapshot's ledger. source/source.h calls these for every source. */
#ifndef QC_SOURCE_LEDGER_LEDGER_H
#define QC_SOURCE_LEDGER_LEDGER_H

#include "source/source.h"
#include "sys/link.h"

struct qc_ledger_source;

/* Leaves *@source NULL if there is nothing to read; the others accept that. */
int qc_ledger_open(struct qc_ledger_source **source, const char *interface,
		   const struct qc_source_options *options, struct qc_error *err);

/* The port, its queues and the NIC's lines are in @snapshot by now. */
int qc_ledger_read(struct qc_ledger_source *source, struct qc_snapshot *snapshot,
		   struct qc_error *err);
void qc_ledger_close(struct qc_ledger_source *source);

/* Only the places up to the stack, which are cheap to read. Refreshes @link. */
int qc_ledger_read_port(struct qc_snapshot *snapshot, struct qc_link *link, struct qc_error *err);

#endif /* QC_SOURCE_LEDGER_LEDGER_H */
