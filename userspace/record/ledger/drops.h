/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What tables and files call "drops": the lines of a ledger, of totals or of
 * differences, that count packets for which the NIC or its driver had no room.
 */
#ifndef QC_RECORD_LEDGER_DROPS_H
#define QC_RECORD_LEDGER_DROPS_H

#include "base/stats.h"
#include "nic/nic.h"
#include "record/ledger/ledger.h"

bool qc_is_drop(const struct qc_loss *loss);

/* Why some of them cannot be seen, or NULL. */
const char *qc_drops_unseen(const struct qc_ledger *ledger);

/* Why their differences are of no use, or NULL. */
const char *qc_drops_reset(const struct qc_ledger *ledger);

/* Those that were seen. */
u64 qc_drops_seen(const struct qc_ledger *ledger);

/* All of them; not measured for either of those reasons, or if there is no line. */
struct qc_value qc_drops(const struct qc_ledger *ledger);

/* Appends each line under the name of its reason. Fails only for memory. */
int qc_drops_by_reason(struct qc_stats *reasons, const struct qc_ledger *ledger);

/* Adds a line for a reason that is known only by @driver's name for it. NULL for memory. */
struct qc_loss *qc_drops_insert(struct qc_ledger *ledger, const char *driver, const char *name,
				u64 n);

/* To and from their keys in a snapshot's @json. One from dpdk-cap has no other losses. */
void qc_drops_put(json_t *json, const struct qc_ledger *ledger);
void qc_drops_get(struct qc_ledger *ledger, const char *driver, const json_t *json,
		  const char **bad);

#endif /* QC_RECORD_LEDGER_DROPS_H */
