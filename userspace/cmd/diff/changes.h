/* SPDX-License-Identifier: GPL-2.0 */
/* A port between two saved readings: its row, and the NIC's counters that moved. */
#ifndef QC_CMD_DIFF_CHANGES_H
#define QC_CMD_DIFF_CHANGES_H

#include "record/row.h"

struct qc_change {
	char name[QC_NAME_SIZE];
	u64 first;
	u64 last;
};

struct qc_changes {
	struct qc_row row;
	struct qc_change *change;
	unsigned int count;
};

#endif /* QC_CMD_DIFF_CHANGES_H */
