/* SPDX-License-Identifier: GPL-2.0 */
/* A port between two saved readings: its row, and the counters that moved. */
#ifndef QC_CMD_DIFF_CHANGES_H
#define QC_CMD_DIFF_CHANGES_H

#include "record/row.h"
#include "source/text/ports.h"

struct qc_change {
	char name[QC_NAME_SIZE];
	u64 first;
	u64 last;
};

struct qc_changes {
	struct qc_row row;

	QC_DECLARE_ARRAY(struct qc_change, change, count);
	bool of_nic; /* they are the NIC's counters, and not the interface's */
};

/**
 * struct qc_readings - one port in two texts
 * @port: as the first text has it
 * @a: its counters in the first, by part
 * @b: and in the second
 * @file: the texts' names
 */
struct qc_readings {
	struct qc_text_port port;
	struct qc_text_series *a[QC_NR_TEXT_PARTS];
	const struct qc_text_series *b[QC_NR_TEXT_PARTS];
	const char *const *file;
};

/* Fills a zeroed @changes, which needs freeing even after a failure. It changes @readings. */
int qc_changes_between(struct qc_changes *changes, struct qc_readings *readings,
		       struct qc_error *err);
void qc_changes_free(struct qc_changes *changes);

#endif /* QC_CMD_DIFF_CHANGES_H */
