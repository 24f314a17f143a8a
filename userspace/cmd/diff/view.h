/* SPDX-License-Identifier: GPL-2.0 */
/* Showing one measurement against another. */
#ifndef QC_CMD_DIFF_VIEW_H
#define QC_CMD_DIFF_VIEW_H

#include <stdio.h>

#include "record/figures/fair.h"

/* @names are those of the two inputs. */
int qc_view_diff(FILE *out, const struct qc_diff *diff, const char *const names[2], bool json,
		 struct qc_error *err);

#endif /* QC_CMD_DIFF_VIEW_H */
