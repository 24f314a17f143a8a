/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Packets and losses over time, in a fixed space. When it is full, neighbours
 * are merged, so no loss is ever left out, and no step is ever split.
 */
#ifndef QC_CMD_REPORT_SERIES_H
#define QC_CMD_REPORT_SERIES_H

#include "record/ledger/losses.h"

#define QC_MAX_BINS 240

/**
 * struct qc_bin - one step, or several in a row
 * @time_ns: when it began, since 1970
 * @ns: how much time it holds
 * @lost: packets
 * @unreceived: the part of them that the driver never counted
 * @lost_ns: the part of @ns in which losses could be seen
 * @received: packets
 * @received_ns: the part of @ns in which they were counted
 * @has_gap: time was left out before or in it
 */
struct qc_bin {
	u64 time_ns;
	u64 ns;
	u64 lost;
	u64 unreceived;
	u64 lost_ns;
	u64 received;
	u64 received_ns;
	bool has_gap;
};

/**
 * struct qc_series - starts zeroed, and needs no freeing
 * @bin: in order
 * @count: how many
 * @merges: each bin holds two to this power of steps
 * @steps: all that were added
 * @worst: the single step that lost the most in a second
 * @unseen: why a step's losses could not be seen, or NULL
 * @clock_ns: at the end of the last step
 */
struct qc_series {
	struct qc_bin bin[QC_MAX_BINS];
	unsigned int count;
	unsigned int merges;
	u64 steps;
	struct qc_bin worst;
	const char *unseen;
	u64 clock_ns;
};

/* Fails only for memory. */
int qc_series_add(struct qc_series *series, const struct qc_snapshot *first,
		  const struct qc_snapshot *last, struct qc_error *err);

/* All bins as one. */
struct qc_bin qc_series_total(const struct qc_series *series);

/* 0 if there was no time. */
double qc_per_second(u64 packets, u64 ns);

#endif /* QC_CMD_REPORT_SERIES_H */
