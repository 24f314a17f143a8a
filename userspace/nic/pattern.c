// SPDX-License-Identifier: GPL-2.0
/* Finding counters by the patterns of their names. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "nic/nic.h"

static const char *next_name(const char *one)
{
	one += strcspn(one, "|");
	return one + strspn(one, "|");
}

static const char *first_name(const char *pattern)
{
	return pattern ? pattern + strspn(pattern, "|") : "";
}

/* @one is a name within a pattern, and ends at a '|' if not at its end. */
static bool match_one(const char *one, const char *name, struct qc_value *queue)
{
	char *end;

	*queue = qc_no_value(NULL);
	for (; *one && *one != '|'; one++) {
		if (*one == '#' && isdigit((u8)*name)) {
			*queue = qc_value(strtoull(name, &end, 10));
			name = end;
		} else if (*one != *name++) {
			return false;
		}
	}
	return !*name;
}

bool qc_nic_match(const char *pattern, const char *name, struct qc_value *queue)
{
	struct qc_value ignored;
	const char *one;

	for (one = first_name(pattern); *one; one = next_name(one))
		if (match_one(one, name, queue ?: &ignored))
			return true;
	return false;
}

const struct qc_nic_counter *qc_nic_counter(const struct qc_nic *nic, const char *name)
{
	const struct qc_nic_counter *counter;

	for (counter = nic->counters; counter && counter->pattern; counter++)
		if (!(counter->flags & QC_OF_NETDEV) && qc_nic_match(counter->pattern, name, NULL))
			return counter;
	return NULL;
}

/* "rx_queue_#_drops" becomes "rx_queue_N_drops". */
static void spell(char name[QC_NAME_SIZE], const char *one)
{
	snprintf(name, QC_NAME_SIZE, "%.*s", (int)strcspn(one, "|"), one);
	if (strchr(name, '#'))
		*strchr(name, '#') = 'N';
}

struct qc_value qc_nic_sum(const struct qc_stats *stats, const char *pattern,
			   char name[QC_NAME_SIZE])
{
	struct qc_value sum = {}, queue;
	const char *one;
	unsigned int i;

	for (one = first_name(pattern); *one; one = next_name(one)) {
		for (i = 0; i < stats->count; i++)
			if (match_one(one, stats->stat[i].name, &queue))
				sum = qc_value(sum.n + stats->stat[i].n);
		if (sum.measured)
			break;
	}
	spell(name, sum.measured ? one : first_name(pattern));
	return sum;
}

struct qc_value qc_nic_sum_all(const struct qc_stats *stats, const char *pattern)
{
	struct qc_value sum = {};

	for (unsigned int i = 0; pattern && i < stats->count; i++)
		if (qc_nic_match(pattern, stats->stat[i].name, NULL))
			sum = qc_value(sum.n + stats->stat[i].n);
	return sum;
}
