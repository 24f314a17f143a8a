/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_CMD_DIFF_SAVED_H
#define QC_CMD_DIFF_SAVED_H

#include "cli/command.h"
#include "source/text/paste.h"

/* qcycles diff, for an earlier and a later reading of the same ports. */
int diff_saved(const struct arguments *args, const struct qc_paste *a, const struct qc_paste *b,
	       struct qc_error *err);

#endif /* QC_CMD_DIFF_SAVED_H */
