/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers that may be "not measured", which is not 0. Zeroed memory is not
 * measured, so a source fills only what it has, and adds a reason where it
 * knows one. A reason is a string literal or a qc_intern(): nobody frees it.
 */
#ifndef QC_RECORD_VALUE_H
#define QC_RECORD_VALUE_H

#include <qcycles/base.h>

/* A reading. */
struct qc_value {
	u64 n;
	bool measured;
	const char *why;
};

/* Something worked out from readings. */
struct qc_figure {
	double x;
	bool measured;
	const char *why;
};

static inline struct qc_value qc_value(u64 n)
{
	return (struct qc_value){ .n = n, .measured = true };
}

static inline struct qc_value qc_no_value(const char *why)
{
	return (struct qc_value){ .why = why };
}

static inline struct qc_figure qc_figure(double x)
{
	return (struct qc_figure){ .x = x, .measured = true };
}

static inline struct qc_figure qc_no_figure(const char *why)
{
	return (struct qc_figure){ .why = why };
}

static inline const char *qc_why(const char *why)
{
	return why ? why : "the source does not report it";
}

#define QC_NAME_SIZE 64

/* A counter under the name that its NIC or driver gives it. */
struct qc_stat {
	char name[QC_NAME_SIZE];
	u64 n;
	bool wraps32; /* it has 32 bits, and may wrap */
};

/* Starts zeroed. Keeps its order, and may hold a name twice, as ethtool may. */
struct qc_stats {
	struct qc_stat *stat;
	unsigned int count;
};

#define QC_MAX_STATS 65536

/* NULL if memory or QC_MAX_STATS has run out. */
struct qc_stat *qc_stats_add(struct qc_stats *stats, const char *name, u64 n);
struct qc_stat *qc_stats_find(const struct qc_stats *stats, const char *name);
void qc_stats_free(struct qc_stats *stats);

#endif /* QC_RECORD_VALUE_H */
