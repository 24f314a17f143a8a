/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Arrays that grow: utarray, with typed elements, and with an error in place of
 * its exit when memory runs out. Zeroed memory is an empty array, and free() of
 * @items releases one. Growing may move the elements.
 */
#ifndef QC_BASE_ARRAY_H
#define QC_BASE_ARRAY_H

#include <stddef.h>

/* Members of a struct: @items, and how many they are in @count. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define QC_DECLARE_ARRAY(type, items, count)   \
	struct {                               \
		type *items;                   \
		unsigned int count;            \
		unsigned int items##_capacity; \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * In these, @owner points to that struct. Each leaves the array as it was, and
 * gives NULL or -1, if there is no memory.
 */

/* A zeroed element at the end. */
#define qc_array_add(owner, items, count) qc_array_reach(owner, items, count, (owner)->count)

/* The element @at, after zeroed ones have been added up to it. */
#define qc_array_reach(owner, items, count, at) \
	((typeof((owner)->items))qc_array_reach_(QC_ARRAY_OF(owner, items, count), at))

/* A copy of *@item, before the element @at. The conditional checks its type. */
#define qc_array_insert(owner, items, count, at, item)                                  \
	((typeof((owner)->items))qc_array_insert_(QC_ARRAY_OF(owner, items, count), at, \
						  1 ? (item) : (owner)->items))

/* The same at the end. */
#define qc_array_append(owner, items, count, item) \
	qc_array_insert(owner, items, count, (owner)->count, item)

/* Gives a struct that was copied from another its own copy of the elements, or none. */
#define qc_array_unshare(owner, items, count) qc_array_unshare_(QC_ARRAY_OF(owner, items, count))

struct qc_array {
	void *items_at;
	unsigned int *count_at;
	unsigned int *capacity_at;
	size_t size;
};

#define QC_ARRAY_OF(owner, items, count)                                                  \
	((struct qc_array){ &(owner)->items, &(owner)->count, &(owner)->items##_capacity, \
			    sizeof(*(owner)->items) })

void *qc_array_reach_(struct qc_array array, size_t at);
void *qc_array_insert_(struct qc_array array, unsigned int at, const void *item);
int qc_array_unshare_(struct qc_array array);

#endif /* QC_BASE_ARRAY_H */
