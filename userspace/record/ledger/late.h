/* SPDX-License-Identifier: GPL-2.0 */
/* Counters that come seldom say little about a short time. */
#ifndef QC_RECORD_LEDGER_LATE_H
#define QC_RECORD_LEDGER_LATE_H

#include "record/ledger/ledger.h"

/* The ring is unseen for as long as the @ns that @sum spans are too few for @driver. */
void qc_ledger_mark_late(struct qc_ledger *sum, const char *driver, u64 ns);

#endif /* QC_RECORD_LEDGER_LATE_H */
