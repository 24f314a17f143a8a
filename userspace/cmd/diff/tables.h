/* SPDX-License-Identifier: GPL-2.0 */
/* One of a machine's tables between two saved readings. */
#ifndef QC_CMD_DIFF_TABLES_H
#define QC_CMD_DIFF_TABLES_H

#include "source/text/series.h"

/**
 * struct qc_table_rises - what rose, added up over the CPUs
 * @name: the table's
 * @rises: none of them is 0
 * @unknown: why they are not measured, or NULL
 */
struct qc_table_rises {
	const char *name;
	struct qc_stats rises;
	const char *unknown;
};

/* Fills a zeroed @table, and changes @a. Fails only for memory. */
int qc_table_rises(struct qc_table_rises *table, struct qc_text_series *a,
		   const struct qc_text_series *b);

#endif /* QC_CMD_DIFF_TABLES_H */
