/* SPDX-License-Identifier: GPL-2.0 */
/* The files that a capture has written, so that it can delete the oldest. */
#ifndef QC_CMD_CAPTURE_HISTORY_H
#define QC_CMD_CAPTURE_HISTORY_H

#include "cmd/capture/output.h"

/* Starts zeroed. */
struct qc_file_history {
	struct qc_past_file *oldest;
	u64 count;
};

/*
 * Adds the file that @output has just committed, and deletes all but the newest
 * @limit. One that has been moved or replaced since is left alone.
 */
int qc_file_history_add(struct qc_file_history *history, const struct qc_output *output, u64 limit,
			struct qc_error *err);

/* The files stay. */
void qc_file_history_free(struct qc_file_history *history);

#endif /* QC_CMD_CAPTURE_HISTORY_H */
