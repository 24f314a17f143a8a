/* SPDX-License-Identifier: GPL-2.0 */
/* The loss ledger in words. */
#ifndef QC_VIEW_LEDGER_H
#define QC_VIEW_LEDGER_H

#include <stdio.h>

#include "base/remarks.h"
#include "record/ledger/ledger.h"

/**
 * struct qc_ledger_entry - one line of the view
 * @place: where, or "" for a part; "refused", "unexplained" and "harmless" count as places
 * @what: the counter, or the socket and its owner, with all its caveats
 * @step: the count in the latest step
 * @total: in all steps
 * @at_least: both are lower bounds
 * @estimated: or estimates
 * @loss: packets went missing, or may have
 * @apart: they are not among the lost
 */
struct qc_ledger_entry {
	const char *place;
	char what[3 * QC_NAME_SIZE];
	struct qc_value step;
	struct qc_value total;
	bool at_least;
	bool estimated;
	bool loss;
	bool apart;
};

struct qc_ledger_entries {
	struct qc_ledger_entry *entry;
	unsigned int count;
};

/*
 * What is lost, refused, unexplained and harmless, in that order. Unless @all, only
 * those that have counted something in @total, and those that cannot be read.
 * The first is the sum of the losses. The caller frees @entries->entry.
 */
int qc_ledger_entries(struct qc_ledger_entries *entries, const struct qc_ledger *step,
		      const struct qc_ledger *total, bool all);

/* One of @entry's two counts: "12", ">=12", "~12" or "-". */
const char *qc_ledger_count(char text[QC_NAME_SIZE], struct qc_value count,
			    const struct qc_ledger_entry *entry);

/* Why each place or line that is not measured is not. */
void qc_ledger_notes(struct qc_remarks *notes, const struct qc_ledger *ledger);

/* A table of the entries, if @total is measured. */
int qc_view_ledger(FILE *out, const struct qc_ledger *step, const struct qc_ledger *total, bool all,
		   struct qc_error *err);

#endif /* QC_VIEW_LEDGER_H */
