/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_CMD_DIFF_VIEW_CHANGES_H
#define QC_CMD_DIFF_VIEW_CHANGES_H

#include <stdio.h>

#include "cmd/diff/changes.h"
#include "cmd/diff/tables.h"

/* What two texts have in common. */
struct qc_text_diff {
	QC_DECLARE_ARRAY(struct qc_changes, port, nr_ports);
	QC_DECLARE_ARRAY(struct qc_table_rises, table, nr_tables);
};

int qc_view_changes(FILE *out, const struct qc_text_diff *diff, bool json, struct qc_error *err);

#endif /* QC_CMD_DIFF_VIEW_CHANGES_H */
