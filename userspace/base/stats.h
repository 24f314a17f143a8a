/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of named counters. */
#ifndef QC_BASE_STATS_H
#define QC_BASE_STATS_H

#include "base/array.h"
#include "base/value.h"

/* A counter under the name that its NIC or driver gives it. */
struct qc_stat {
	char name[QC_NAME_SIZE];
	u64 n;
};

/* Starts zeroed. Keeps its order, and may hold a name twice, as ethtool may. */
struct qc_stats {
	QC_DECLARE_ARRAY(struct qc_stat, stat, count);
};

#define QC_MAX_STATS 65536

/* NULL if memory or QC_MAX_STATS has run out. */
struct qc_stat *qc_stats_add(struct qc_stats *stats, const char *name, u64 n);
struct qc_stat *qc_stats_find(const struct qc_stats *stats, const char *name);
void qc_stats_free(struct qc_stats *stats);

#endif /* QC_BASE_STATS_H */
