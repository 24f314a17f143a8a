// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "sys/sysfs.h"

/* Enough for a list of every other CPU. */
#define TEXT_SIZE 32768

/* sysfs cuts a text at a page, and does not say so. */
#define FULL_PAGE 4094

static struct qc_value unreadable(const char *absent)
{
	return qc_no_value(errno == EACCES || errno == EPERM ? "reading it needs root" : absent);
}

struct qc_value qc_sysfs_number(const char *path, const char *absent)
{
	char text[64];

	if (qc_file_read(path, text, sizeof(text)))
		return unreadable(absent);
	if (!isdigit((u8)text[0]))
		return qc_no_value(absent);
	return qc_value(strtoull(text, NULL, 10));
}

struct qc_value qc_sysfs_sum(const char *path, const char *absent)
{
	char text[TEXT_SIZE], *rest = text, *number;
	u64 sum = 0, n;

	if (qc_file_read(path, text, sizeof(text)))
		return unreadable(absent);
	if (strlen(text) >= FULL_PAGE)
		return qc_no_value("the kernel cut the list of counts short");
	while ((number = strsep(&rest, ","))) {
		if (!qc_parse_u64(number, 10, &n))
			return qc_no_value(absent);
		sum += n;
	}
	return qc_value(sum);
}

struct qc_value qc_sysfs_mask_weight(const char *path, const char *absent)
{
	char text[TEXT_SIZE], *rest = text, *word;
	u64 weight = 0, bits;

	if (qc_file_read(path, text, sizeof(text)))
		return unreadable(absent);
	while ((word = strsep(&rest, ","))) {
		if (!qc_parse_u64(word, 16, &bits))
			return qc_no_value(absent);
		weight += __builtin_popcountll(bits);
	}
	return qc_value(weight);
}

static void add_range(struct qc_cpu_list *list, char *range)
{
	const char *low = strsep(&range, "-");
	u64 cpu, last;

	if (!qc_parse_u64(low, 10, &cpu) || !qc_parse_u64(range ?: low, 10, &last))
		return;
	for (; cpu <= last && cpu < QC_MAX_CPUS; cpu++) {
		if (!list->count.n++)
			list->first = cpu;
		list->has[cpu] = true;
		list->end = cpu + 1;
	}
}

void qc_sysfs_list(struct qc_cpu_list *list, const char *path, const char *absent)
{
	char text[TEXT_SIZE], *rest = text, *range;

	memset(list, 0, sizeof(*list));
	if (qc_file_read(path, text, sizeof(text))) {
		list->count = unreadable(absent);
		return;
	}
	list->count = qc_value(0);
	while ((range = strsep(&rest, ",")))
		add_range(list, range);
}
