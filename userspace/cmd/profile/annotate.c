// SPDX-License-Identifier: GPL-2.0
/* A function's code with its samples, as perf prints it. */
#include <stdlib.h>

#include "base/file.h"
#include "cmd/profile/sampling.h"

struct target {
	struct qc_annotation *annotation;
	const struct qc_kallsyms *kernel;
};

/* Code from /proc/kcore has only the addresses of the functions that it calls. */
static void name_callee(struct qc_instruction *line, const struct qc_kallsyms *kernel)
{
	const char *operand = strstr(line->text, " 0xffff");
	u64 address = operand ? strtoull(operand, NULL, 16) : 0;
	const struct qc_kallsym *symbol = qc_kallsyms_find(kernel, address);

	if (symbol && symbol->address == address)
		QC_TEXT_SET(line->text, QC_PATH("%s <%s>", line->text, symbol->name));
}

/* "SAMPLES : ADDRESS: INSTRUCTION". Other lines are headings and source. */
static int parse_instruction(struct target *to, char *line)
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
	name_callee(&found, to->kernel);
	added = qc_array_add(to->annotation, line, count);
	if (added)
		*added = found;
	return added ? 0 : -1;
}

/* Where several files have a function of that name, the hottest comes first. */
static int parse_code(FILE *text, void *to)
{
	unsigned int functions = 0;
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	while (!ret && getline(&line, &size, text) > 0) {
		functions += !!strstr(line, "Source code & Disassembly of");
		if (functions == 1)
			ret = parse_instruction(to, line);
	}
	free(line);
	return ret || !feof(text) ? -1 : 0;
}

const char *qc_annotate(struct qc_hotspots *hot, struct qc_perf *perf,
			const struct qc_kallsyms *kernel)
{
	struct qc_annotation *annotation = &hot->annotation;
	const char *const args[] = {
		"annotate",
		"--stdio",
		"--show-nr-samples",
		"--no-source",
		QC_PATH("--symbol=%s", annotation->function),
		NULL,
	};
	char objdump[PATH_MAX];
	const char *failure;

	if (!qc_stacks_have(&hot->run.stacks, annotation->function))
		return "no sample was in it; give a name from the table";
	if (!qc_find_program(objdump, "objdump"))
		return "objdump is not on the PATH; Debian has it in binutils";
	failure = qc_perf_read(perf, args, parse_code, &(struct target){ annotation, kernel });
	if (failure || annotation->count)
		return failure;
	return "perf found no code for it, or no sample in its own code; for the kernel, it needs root and /proc/kcore, or a vmlinux with symbols";
}
