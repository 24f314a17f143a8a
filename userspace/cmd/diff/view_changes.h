/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_CMD_DIFF_VIEW_CHANGES_H
#define QC_CMD_DIFF_VIEW_CHANGES_H

#include <stdio.h>

#include "cmd/diff/changes.h"

int qc_view_changes(FILE *out, const struct qc_changes *ports, unsigned int count, bool json,
		    struct qc_error *err);

#endif /* QC_CMD_DIFF_VIEW_CHANGES_H */
