/* SPDX-License-Identifier: GPL-2.0 */
/* What was lost from one snapshot to the next. */
#ifndef QC_RECORD_LEDGER_LOSSES_H
#define QC_RECORD_LEDGER_LOSSES_H

#include "base/error.h"
#include "record/snapshot.h"

/**
 * struct qc_losses - no packet is in it twice
 * @total: not measured if there is no counter that would show a loss
 * @unreceived: the part that was lost before the driver counted it
 * @received: packets that the driver counted meanwhile
 */
struct qc_losses {
	struct qc_value total;
	u64 unreceived;
	struct qc_value received;
};

/* A step that is of no use for costs may still show a loss. Fails for memory. */
int qc_losses_between(struct qc_losses *losses, const struct qc_snapshot *first,
		      const struct qc_snapshot *last, struct qc_error *err);

#endif /* QC_RECORD_LEDGER_LOSSES_H */
