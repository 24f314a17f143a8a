// SPDX-License-Identifier: GPL-2.0
/* A function's code with its samples, as perf prints it. */
#include <stdlib.h>

#include "base/file.h"
#include "cmd/profile/sampling.h"

/* Code from /proc/kcore has only the addresses of the functions that it calls. */
static void name_target(struct qc_instruction *line, const struct qc_kallsyms *kernel)
{
	const char *operand = strstr(line->text, " 0xffff");
	u64 address = operand ? strtoull(operand, NULL, 16) : 0;
	const struct qc_kallsym *symbol = qc_kallsyms_find(kernel, address);

	if (symbol && symbol->address == address)
		QC_TEXT_SET(line->text, QC_PATH("%s <%s>", line->text, symbol->name));
}

/* "SAMPLES : ADDRESS: INSTRUCTION". Other lines are headings and source. */
static int parse_instruction(struct qc_script *script, char *line)
{
	struct qc_instruction found, *added;
	char *at, *tab;

	found.samples = strtoull(line, &at, 10);
	if (at == line || strncmp(at, " :", 2) != 0)
		return 0;
	found.address = strtoull(at + 2, &at, 16);
	if (*at++ != ':')
		return 0;
	at[strcspn(at, "\n")] = '\0';
	while ((tab = strchr(at, '\t')))
		*tab = ' ';
	QC_TEXT_SET(found.text, at + strspn(at, " "));
	/* Padding, which the kernel puts after each return. */
	if (!found.samples && !strncmp(found.text, "int3", 4))
		return 0;
	name_target(&found, &script->kernel);
	added = qc_annotation_add(&script->hot->annotation);
	if (added)
		*added = found;
	return added ? 0 : -1;
}

/* Where several files have a function of that name, the hottest comes first. */
int qc_annotation_parse(FILE *text, void *script)
{
	unsigned int functions = 0;
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	while (!ret && getline(&line, &size, text) > 0) {
		functions += !!strstr(line, "Source code & Disassembly of");
		if (functions == 1)
			ret = parse_instruction(script, line);
	}
	free(line);
	return ret || !feof(text) ? -1 : 0;
}
