// SPDX-License-Identifier: GPL-2.0
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "base/map.h"

struct qc_map_entry {
	UT_hash_handle hh;
	int number;
	char key[];
};

static struct qc_map_entry *find(const struct qc_map *map, const void *key, size_t size)
{
	struct qc_map_entry *entry;

	HASH_FIND(hh, map->entries, key, size, entry);
	return entry;
}

int qc_map_get(const struct qc_map *map, const void *key, size_t size)
{
	const struct qc_map_entry *entry = find(map, key, size);

	return entry ? entry->number : -1;
}

static struct qc_map_entry *add(struct qc_map *map, const void *key, size_t size)
{
	struct qc_map_entry *entry = malloc(sizeof(*entry) + size);

	if (!entry)
		return NULL;
	memcpy(entry->key, key, size);
	HASH_ADD_KEYPTR(hh, map->entries, entry->key, size, entry);
	if (entry->hh.tbl)
		return entry;
	free(entry);
	return NULL;
}

int qc_map_set(struct qc_map *map, const void *key, size_t size, int number)
{
	struct qc_map_entry *entry = find(map, key, size) ?: add(map, key, size);

	if (!entry)
		return -1;
	entry->number = number;
	return 0;
}

void qc_map_free(struct qc_map *map)
{
	struct qc_map_entry *entry = map->entries, *next;

	HASH_CLEAR(hh, map->entries);
	for (; entry; entry = next) {
		next = entry->hh.next;
		free(entry);
	}
}
