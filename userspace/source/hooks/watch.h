/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Measuring the kernel ports that capmod is on while something else, such as
 * DPDK, is measured. It changes nothing. For "dpdk-cap --compare":
 *
 *	qc_watch_begin(&watch, &options);
 *	... first snapshot, wait, last snapshot, qc_row_between(&row, ...) ...
 *	qc_rows_put(&rows, &row);
 *	qc_watch_end(&watch, &rows);
 *	qc_state_save() for each of rows.row[]
 *	qc_state_complete(&rows, handler);
 *	qc_view_rows(stdout, &rows, json, &err);
 *	qc_rows_free(&rows);
 */
#ifndef QC_SOURCE_HOOKS_WATCH_H
#define QC_SOURCE_HOOKS_WATCH_H

#include "record/row.h"
#include "source/source.h"

struct qc_watched {
	struct qc_source *source;
	struct qc_snapshot first;
};

struct qc_watch {
	QC_DECLARE_ARRAY(struct qc_watched, port, count);
};

/* A port that cannot be read, for want of capmod or of root, is left out. */
void qc_watch_begin(struct qc_watch *watch, const struct qc_source_options *options);

/* Puts the row of the busiest port with packets in @rows, and frees @watch. */
void qc_watch_end(struct qc_watch *watch, struct qc_rows *rows);

#endif /* QC_SOURCE_HOOKS_WATCH_H */
