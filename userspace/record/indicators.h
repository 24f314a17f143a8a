/* SPDX-License-Identifier: GPL-2.0 */
/* The few NIC counters that are no losses and still help to explain one. */
#ifndef QC_RECORD_INDICATORS_H
#define QC_RECORD_INDICATORS_H

#include "base/stats.h"

enum qc_indicator {
	QC_INDICATOR_PAUSES_SENT,
	QC_INDICATOR_BROADCASTS,
	QC_INDICATOR_STEERED, /* by Flow Director */
	QC_INDICATOR_NO_MBUF, /* DPDK's */
};

/* The driver's counter of @indicator among @nic, or NULL. */
const struct qc_stat *qc_indicator(const struct qc_stats *nic, enum qc_indicator indicator);

/* Adds how far each rose in one step of an interval. Fails only for memory. */
int qc_indicators_add(struct qc_stats *sum, const struct qc_stats *first,
		      const struct qc_stats *last);

#endif /* QC_RECORD_INDICATORS_H */
