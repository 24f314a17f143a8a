/* SPDX-License-Identifier: GPL-2.0 */
/* Counters whose driver is not known, since grep left none that only one has. */
#ifndef QC_SOURCE_TEXT_GUESS_H
#define QC_SOURCE_TEXT_GUESS_H

#include "nic/nic.h"
#include "record/ledger/ledger.h"

/* Many drivers have these, and mean different things by them. */
#define QC_VAGUE_DROPS "rx_dropped|rx_discards|rx_fifo_errors|rx_over_errors"

/* The first driver that knows most of @stats; one without counters if none does. */
const struct qc_nic *qc_best_fit(const struct qc_stats *stats);

/* Leaves a loss without a place if drivers that fit as well put it elsewhere. */
void qc_blur_places(struct qc_ledger *ledger, const struct qc_stats *stats);

bool qc_sounds_like_loss(const char *name);

/* Whether @ledger counts the counter @name among its drops. */
bool qc_has_drop_line(const struct qc_ledger *ledger, const char *name);

#endif /* QC_SOURCE_TEXT_GUESS_H */
