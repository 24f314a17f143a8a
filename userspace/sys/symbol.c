// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/value.h"
#include "sys/symbol.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

struct search {
	char module[QC_NAME_SIZE]; /* "" for any */
	const char *name;
	unsigned int functions;
	u64 address;
	char owner[QC_NAME_SIZE]; /* the last of them's module */
	char clone[2 * QC_NAME_SIZE]; /* what the compiler made of it */
	bool is_data;
};

static bool is_word(const char *text)
{
	return *text && !text[strspn(text, LETTERS)];
}

static bool parse_symbol(struct search *search, const char *symbol)
{
	const char *colon = strchr(symbol, ':');
	char *dash;

	search->name = colon ? colon + 1 : symbol;
	if (colon)
		snprintf(search->module, sizeof(search->module), "%.*s", (int)(colon - symbol),
			 symbol);
	while ((dash = strchr(search->module, '-')))
		*dash = '_';
	return strlen(symbol) < QC_NAME_SIZE && is_word(search->name) &&
	       (!colon || is_word(search->module));
}

/* @line is "ADDRESS TYPE NAME", and for a module's a tab and "[MODULE]". */
static void look_at(struct search *search, char *line)
{
	size_t length = strlen(search->name);
	const char *address, *type, *name, *module;

	address = strsep(&line, " ");
	type = strsep(&line, " ");
	name = strsep(&line, "\t\n");
	if (!name || strncmp(name, search->name, length) != 0)
		return;
	module = line && *line++ == '[' ? strsep(&line, "]") : "";
	if (search->module[0] && strcmp(module, search->module) != 0)
		return;

	if (!strchr("tTwW", *type)) {
		search->is_data |= !name[length];
	} else if (!name[length]) {
		search->functions++;
		search->address = strtoull(address, NULL, 16);
		if (*module)
			QC_TEXT_SET(search->owner, module);
	} else if (name[length] == '.' && !strstr(name, ".cold")) {
		QC_TEXT_SET(search->clone, name);
	}
}

static int judge(const struct search *search, const char *symbol, struct qc_error *err)
{
	if (search->functions == 1)
		return 0;
	if (search->functions && search->owner[0] && !search->module[0])
		return qc_bad_input(err,
				    "%u functions are named '%s'; name the module too, as in %s:%s",
				    search->functions, symbol, search->owner, symbol);
	if (search->functions)
		return qc_bad_input(
			err,
			"%u functions are named '%s'; time a caller that has a name of its own",
			search->functions, symbol);
	if (search->clone[0])
		return qc_bad_input(
			err,
			"the compiler has renamed or split '%s'; time %s, or mark it noinline and noclone",
			symbol, search->clone);
	if (search->is_data)
		return qc_bad_input(err,
				    "'%s' is data; name a function, such as the func of a packet_type",
				    symbol);
	return qc_bad_input(
		err,
		"the kernel has no function '%s'; load its module, or if it was inlined, mark it noinline or time its caller",
		symbol);
}

int qc_symbol_find(FILE *kallsyms, const char *symbol, u64 *address, struct qc_error *err)
{
	struct search search = {};
	char *line = NULL;
	size_t size = 0;

	if (!parse_symbol(&search, symbol))
		return qc_bad_input(
			err,
			"'%s' is not a symbol; give NAME or MODULE:NAME, of up to %d characters",
			symbol, QC_NAME_SIZE - 1);
	while (getline(&line, &size, kallsyms) > 0)
		look_at(&search, line);
	free(line);
	if (!feof(kallsyms) && errno == ENOMEM)
		return qc_no_memory(err);
	*address = search.address;
	return judge(&search, symbol, err);
}
