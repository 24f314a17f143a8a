/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state directory keeps the newest row of each path and handler. It is
 * $QCYCLES_STATE_DIR, else /var/lib/qcycles for root, else the XDG one.
 */
#ifndef QC_RECORD_FILES_STATE_H
#define QC_RECORD_FILES_STATE_H

#include <limits.h>

#include "record/row.h"

/* Puts the path of the file @name in @path, and makes the directory. */
int qc_state_path(char path[PATH_MAX], const char *name, struct qc_error *err);

/* Does nothing for a row without a cost, so that it displaces no good one. */
int qc_state_save(const struct qc_row *row, struct qc_error *err);

/*
 * Unless @rows has a row for @path, gives it the newest saved one with
 * @handler, else the newest with any handler, else one that is absent for @why.
 */
void qc_state_fill(struct qc_rows *rows, enum qc_path path, const char *handler, const char *why);

/* The same for driver, capmod and dpdk, with the commands that fill them. */
void qc_state_complete(struct qc_rows *rows, const char *handler);

#endif /* QC_RECORD_FILES_STATE_H */
