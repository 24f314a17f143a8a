// SPDX-License-Identifier: GPL-2.0
/* Prints "DRIVER<tab>NAME" for each name in the table that a driver's source should have. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "nic/nic.h"

static void list(const struct qc_nic *nic, const char *pattern)
{
	const char *end;

	if (!pattern)
		return;
	end = strstr(pattern, QC_OLD_NAMES) ?: strchr(pattern, '\0');
	while (pattern < end) {
		int length = (int)strcspn(pattern, "|");

		printf("%s\t%.*s\n", nic->driver, length, pattern);
		pattern += length + 1;
	}
}

static void list_each(const struct qc_nic *nic, const char *const *patterns, size_t count)
{
	while (count--)
		list(nic, *patterns++);
}

#define LIST_EACH(nic, array) list_each(nic, array, QC_ARRAY_SIZE(array))

static void list_entry(const struct qc_nic *nic)
{
	const char *const patterns[] = { nic->marker,	    nic->second_marker, nic->also_read,
					 nic->more_packets, nic->mac_packets,	nic->queue_packets,
					 nic->queue_heading };
	const struct qc_nic_counter *counter;

	LIST_EACH(nic, patterns);
	LIST_EACH(nic, nic->packets);
	LIST_EACH(nic, nic->indicators);
	LIST_EACH(nic, nic->irqs);
	for (counter = nic->counters; counter && counter->pattern; counter++) {
		/* The kernel names those, and not the driver. */
		if (counter->flags & (QC_OF_NETDEV | QC_OF_QSTATS))
			continue;
		list(nic, counter->pattern);
		list(nic, counter->unless);
		LIST_EACH(nic, counter->less);
		LIST_EACH(nic, counter->needs);
	}
}

int main(void)
{
	const struct qc_nic *nic;

	for (unsigned int i = 0; (nic = qc_nic_at(i)); i++)
		if (*nic->driver && !nic->freebsd)
			list_entry(nic);
	return 0;
}
