// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "sys/kallsyms.h"

/* "ADDRESS TYPE NAME", and for a module, a tab and "[MODULE]". */
static int add(struct qc_kallsyms *symbols, char *line)
{
	u64 address = strtoull(line, &line, 16);
	struct qc_kallsym *symbol;
	char *name, *module;

	if (!address || strlen(line) < 4 || !strchr("tTwW", line[1]) ||
	    !strncmp(line + 3, "__pfx_", 6))
		return 0;
	name = strndup(line + 3, strcspn(line + 3, "]\n"));
	symbol = name ? qc_array_add(symbols, symbol, count) : NULL;
	if (!symbol) {
		free(name);
		return -1;
	}
	module = strchr(name, '[');
	/* Without the compiler's suffixes, such as ".constprop.0". */
	name[strcspn(name, ".\t")] = '\0';
	*symbol = (struct qc_kallsym){ address, name, module ? module + 1 : "kernel", 0 };
	return 0;
}

/* Of several names for one address, find gives the last: not a section's mark. */
static int by_address(const void *left, const void *right)
{
	const struct qc_kallsym *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return !strstr(a->name, "text_start") - !strstr(b->name, "text_start");
}

int qc_kallsyms_load(struct qc_kallsyms *symbols, const char *path, struct qc_error *err)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	if (!file)
		return qc_cannot(err, "cannot read %s: %m; use a kernel with CONFIG_KALLSYMS",
				 path);
	while (!ret && getline(&line, &size, file) > 0)
		ret = add(symbols, line);
	ret = ret || (!feof(file) && errno == ENOMEM);
	free(line);
	fclose(file);
	if (ret)
		return qc_no_memory(err);
	if (!symbols->count)
		return qc_cannot(
			err,
			"the kernel hides its symbols; run as root, with kernel.kptr_restrict below 2");
	qsort(symbols->symbol, symbols->count, sizeof(*symbols->symbol), by_address);
	return 0;
}

struct qc_kallsym *qc_kallsyms_find(const struct qc_kallsyms *symbols, u64 address)
{
	unsigned int low = 0, high = symbols->count;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;

		if (symbols->symbol[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &symbols->symbol[low - 1] : NULL;
}

void qc_kallsyms_free(struct qc_kallsyms *symbols)
{
	unsigned int i;

	for (i = 0; i < symbols->count; i++)
		free(symbols->symbol[i].name);
	free(symbols->symbol);
	*symbols = (struct qc_kallsyms){};
}
