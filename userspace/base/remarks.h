/* SPDX-License-Identifier: GPL-2.0 */
/* A list of notes for the user. Zeroed memory is an empty one, and none needs freeing. */
#ifndef QC_BASE_REMARKS_H
#define QC_BASE_REMARKS_H

#include "base/text.h"

#define QC_MAX_REMARKS 512

/* Lines from qc_intern(), none of them twice. If some did not fit, the last says so. */
struct qc_remarks {
	const char *text[QC_MAX_REMARKS + 1];
	unsigned int count;
};

qc_printf(2, 3) void qc_remark(struct qc_remarks *remarks, const char *format, ...);

#endif /* QC_BASE_REMARKS_H */
