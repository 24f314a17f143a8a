// SPDX-License-Identifier: GPL-2.0
/* Every counter's name that an entry has, by which pasted output is told from prose. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "nic/nic.h"

/* A name with '#' in the place of each number. */
struct key {
	char text[QC_NAME_SIZE];
};

/* Sorted, and made at its first use. */
static struct {
	QC_DECLARE_ARRAY(struct key, key, count);
} known;

static void make_key(struct key *key, const char *name, size_t length)
{
	size_t from, to = 0;

	for (from = 0; from < length && to < sizeof(key->text) - 1; from++) {
		if (!isdigit((u8)name[from]))
			key->text[to++] = name[from];
		else if (!from || !isdigit((u8)name[from - 1]))
			key->text[to++] = '#';
	}
	key->text[to] = '\0';
}

static void add_names(const char *pattern)
{
	while (pattern && *(pattern += strspn(pattern, "|"))) {
		struct key *key = qc_array_add(&known, key, count);
		size_t length = strcspn(pattern, "|");

		if (key)
			make_key(key, pattern, length);
		else
			qc_memory_failed();
		pattern += length;
	}
}

static void add_entry(const struct qc_nic *nic)
{
	const struct qc_nic_counter *counter;
	unsigned int i;

	add_names(nic->marker);
	add_names(nic->second_marker);
	add_names(nic->also_read);
	add_names(nic->more_packets);
	add_names(nic->mac_packets);
	add_names(nic->queue_packets);
	add_names(nic->queue_heading);
	for (i = 0; nic->packets[i]; i++)
		add_names(nic->packets[i]);
	for (i = 0; i < QC_NR_INDICATORS; i++)
		add_names(nic->indicators[i]);
	for (counter = qc_nic_counters(nic); counter->pattern; counter++)
		add_names(counter->pattern);
}

static int compare_keys(const void *first, const void *second)
{
	const struct key *a = first, *b = second;

	return strcmp(a->text, b->text);
}

static void gather_names(void)
{
	const struct qc_nic *nic;
	unsigned int i;

	/* FreeBSD's are told by their sysctl's prefix. */
	for (i = 0; (nic = qc_nic_at(i)); i++)
		if (!nic->freebsd)
			add_entry(nic);
	if (known.count)
		qsort(known.key, known.count, sizeof(*known.key), compare_keys);
}

bool qc_nic_is_known_name(const char *name)
{
	struct key key;

	if (!known.count)
		gather_names();
	make_key(&key, name, strlen(name));
	return known.count && bsearch(&key, known.key, known.count, sizeof(key), compare_keys);
}
