/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table from keys of any bytes to numbers, which are mostly places in an
 * array. It is uthash. Zeroed memory is an empty one.
 */
#ifndef QC_BASE_MAP_H
#define QC_BASE_MAP_H

#include <string.h>

struct qc_map {
	struct qc_map_entry *entries;
};

/* -1 if @key is not there. */
int qc_map_get(const struct qc_map *map, const void *key, size_t size);

/* Copies @key. @number is not negative. Fails only for memory. */
int qc_map_set(struct qc_map *map, const void *key, size_t size, int number);

void qc_map_free(struct qc_map *map);

static inline int qc_map_get_text(const struct qc_map *map, const char *key)
{
	return qc_map_get(map, key, strlen(key));
}

static inline int qc_map_set_text(struct qc_map *map, const char *key, int number)
{
	return qc_map_set(map, key, strlen(key), number);
}

#endif /* QC_BASE_MAP_H */
