/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Arrays of queues or CPUs, sorted by their numbers, which may have gaps. Each is
 * a QC_DECLARE_ARRAY() of structs that begin with "unsigned int index".
 */
#ifndef QC_BASE_INDEXED_H
#define QC_BASE_INDEXED_H

#include "base/array.h"

/* The element with @index, or NULL. */
#define qc_indexed_find(items, count, index) \
	((typeof(items))qc_indexed_find_(items, count, sizeof(*(items)), index))

/* The same, but a zeroed one is added if need be, which moves the others. NULL for memory. */
#define qc_indexed_get(owner, items, count, index) \
	((typeof((owner)->items))qc_indexed_get_(QC_ARRAY_OF(owner, items, count), index))

void *qc_indexed_find_(void *items, unsigned int count, size_t size, unsigned int index);
void *qc_indexed_get_(struct qc_array array, unsigned int index);

#endif /* QC_BASE_INDEXED_H */
