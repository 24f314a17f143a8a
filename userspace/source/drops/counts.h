/* SPDX-License-Identifier: GPL-2.0 */
/* A BPF map's drops by key, with estimates for the time in which it did not count. */
#ifndef QC_SOURCE_DROPS_COUNTS_H
#define QC_SOURCE_DROPS_COUNTS_H

#include "base/array.h"
#include "base/map.h"
#include "source/drops/shared.h"

#define QC_TOO_MANY_KEYS "the machine has too many kinds of drops to count"

struct qc_span {
	u64 ns;
	u32 packets;
};

/* Zeroed, but for the first two. */
struct qc_drop_counts {
	int map;
	unsigned int nr_cpus;

	QC_DECLARE_ARRAY(struct qc_drop_count, entry, count);
	struct qc_map by_key;
	struct qc_span window; /* the last */
	bool out_of_memory;
};

/**
 * struct qc_drop_rise - of one key
 * @key: which
 * @n: its drops
 * @probed: those of them that a probe ran for
 */
struct qc_drop_rise {
	struct qc_drop_key key;
	u64 n;
	u64 probed;
};

struct qc_drop_rises {
	QC_DECLARE_ARRAY(struct qc_drop_rise, rise, count);
	bool sampled;
	const char *why; /* there may have been other drops; or NULL */
};

/*
 * What has been counted since the last call took @window. Its packets are 0 if they
 * are no measure of the drops.
 */
void qc_drop_counts_end_window(struct qc_drop_counts *counts, struct qc_span window);

/* Adds the drops that @pause had, if it was like the last window. */
void qc_drop_counts_fill(struct qc_drop_counts *counts, struct qc_span pause);

/* Appends the keys that rose. Idle ones are deleted if it @may_forget and room is short. */
int qc_drop_counts_take(struct qc_drop_counts *counts, struct qc_drop_rises *rises,
			bool may_forget);
void qc_drop_counts_free(struct qc_drop_counts *counts);

#endif /* QC_SOURCE_DROPS_COUNTS_H */
