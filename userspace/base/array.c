// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

/* utarray expands this where it fails to grow, and must not go on from there. */
#define utarray_oom() goto no_memory
#include <utarray.h>

#include "base/array.h"

/* utarray doubles its capacity in an unsigned int. */
#define MAX_COUNT (UINT_MAX / 2)

static UT_array load(struct qc_array array)
{
	UT_array ut = { .i = *array.count_at, .n = *array.capacity_at, .icd.sz = array.size };

	memcpy(&ut.d, array.items_at, sizeof(ut.d));
	return ut;
}

static void store(struct qc_array array, const UT_array *ut)
{
	memcpy(array.items_at, &ut->d, sizeof(ut->d));
	*array.count_at = ut->i;
	*array.capacity_at = ut->n;
}

void *qc_array_reach_(struct qc_array array, size_t at)
{
	UT_array ut = load(array);

	if (at >= MAX_COUNT)
		return NULL;
	if (at >= ut.i)
		utarray_resize(&ut, at + 1);
	store(array, &ut);
	return utarray_eltptr(&ut, at);
no_memory:
	return NULL;
}

void *qc_array_insert_(struct qc_array array, unsigned int at, const void *item)
{
	UT_array ut = load(array);

	if (at > ut.i || ut.i >= MAX_COUNT)
		return NULL;
	utarray_insert(&ut, item, at);
	store(array, &ut);
	return utarray_eltptr(&ut, at);
no_memory:
	return NULL;
}

int qc_array_unshare_(struct qc_array array)
{
	UT_array shared = load(array), own = { .icd = shared.icd };

	store(array, &own);
	if (shared.i)
		utarray_concat(&own, &shared);
	store(array, &own);
	return 0;
no_memory:
	return -1;
}
