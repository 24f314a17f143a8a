/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The differences between snapshots, added up. A step that cannot be trusted is
 * left out whole, with its time, so that what remains is still right.
 */
#ifndef QC_RECORD_INTERVAL_H
#define QC_RECORD_INTERVAL_H

#include "record/row.h"

/**
 * struct qc_interval - starts zeroed
 * @sum: counters, histograms, the ledger, @skew and @clock_ns are sums of
 *	differences, and @level is the lowest seen. All else is the latest
 * @steps: how many were added
 * @skipped_ns: the time of those left out
 * @skipped_why: the reason for the last of them
 */
struct qc_interval {
	struct qc_snapshot sum;
	unsigned int steps;
	u64 skipped_ns;
	const char *skipped_why;
};

/* Why @first may not be subtracted from @last, or NULL if it may. */
const char *qc_step_fault(const struct qc_snapshot *first, const struct qc_snapshot *last);

/* Fails only for memory. */
int qc_interval_add(struct qc_interval *interval, const struct qc_snapshot *first,
		    const struct qc_snapshot *last, struct qc_error *err);
void qc_interval_free(struct qc_interval *interval);

int qc_row_of_interval(struct qc_row *row, const struct qc_interval *interval,
		       struct qc_error *err);

/* Whether the polls that brought @timed packets may stand for all @packets. */
bool qc_mostly_timed(u64 packets, struct qc_value timed);

/* The last part of qc_row_of_interval(). */
void qc_row_add_notes(struct qc_row *row, const struct qc_interval *interval);

/* A poll's packets reach the queue's counters only when it ends. */
#define QC_PACKETS_IN_FLIGHT 64ULL

#endif /* QC_RECORD_INTERVAL_H */
