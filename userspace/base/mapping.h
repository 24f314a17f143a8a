/* SPDX-License-Identifier: GPL-2.0 */
/* A whole file in memory, to search. */
#ifndef QC_BASE_MAPPING_H
#define QC_BASE_MAPPING_H

#include <stddef.h>

struct qc_mapping {
	const char *bytes;
	size_t size;
};

/* -1 on failure, and for an empty file. */
int qc_map(struct qc_mapping *mapping, const char *path);
void qc_unmap(struct qc_mapping *mapping);

#endif /* QC_BASE_MAPPING_H */
