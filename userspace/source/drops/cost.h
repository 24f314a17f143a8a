/* SPDX-License-Identifier: GPL-2.0 */
/* Taking what it costs to count drops off the cost of the polls in which they happened. */
#ifndef QC_SOURCE_DROPS_COST_H
#define QC_SOURCE_DROPS_COST_H

#include "record/snapshot.h"

/* Starts zeroed. */
struct qc_drop_cost {
	QC_DECLARE_ARRAY(struct qc_queue_cost, queue, count);
	u64 generation;
};

/* The probe ran @n times for packets of @queue. Fails only for memory. */
int qc_drop_cost_add(struct qc_drop_cost *cost, unsigned int queue, u64 n);

/* For each snapshot in turn. A run of the probe takes @cycles. Fails only for memory. */
int qc_drop_cost_take_off(struct qc_drop_cost *cost, struct qc_snapshot *snapshot, u64 cycles);
void qc_drop_cost_free(struct qc_drop_cost *cost);

#endif /* QC_SOURCE_DROPS_COST_H */
