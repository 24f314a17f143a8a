/* SPDX-License-Identifier: GPL-2.0 */
/* The few NIC counters that are no losses and still help to explain one. */
#ifndef QC_RECORD_PARTS_INDICATORS_H
#define QC_RECORD_PARTS_INDICATORS_H

#include "base/stats.h"

/* Adds how far each rose in one step of an interval. Fails only for memory. */
int qc_indicators_add(struct qc_stats *sum, const struct qc_stats *first,
		      const struct qc_stats *last);

#endif /* QC_RECORD_PARTS_INDICATORS_H */
