// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/indexed.h"

static unsigned int *element(void *items, size_t size, unsigned int at)
{
	return (unsigned int *)((char *)items + at * size);
}

/* Where @index is, or belongs. Without gaps, that takes one step. */
static unsigned int position(void *items, unsigned int count, size_t size, unsigned int index)
{
	unsigned int at = index < count ? index : count;

	while (at && *element(items, size, at - 1) >= index)
		at--;
	return at;
}

void *qc_indexed_find_(void *items, unsigned int count, size_t size, unsigned int index)
{
	unsigned int at = position(items, count, size, index);

	return at < count && *element(items, size, at) == index ? element(items, size, at) : NULL;
}

void *qc_indexed_get_(struct qc_array array, unsigned int index)
{
	unsigned int count = *array.count_at, at, *found;
	void *items;

	memcpy(&items, array.items_at, sizeof(items));
	found = qc_indexed_find_(items, count, array.size, index);
	if (found)
		return found;
	at = position(items, count, array.size, index);
	if (!qc_array_reach_(array, count))
		return NULL;
	memcpy(&items, array.items_at, sizeof(items));
	found = element(items, array.size, at);
	if (at < count) {
		memmove(element(items, array.size, at + 1), found, (count - at) * array.size);
		memset(found, 0, array.size);
	}
	*found = index;
	return found;
}
