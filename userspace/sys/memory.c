// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "sys/memory.h"

static struct qc_figure sum_meminfo(const char *const *kinds, size_t count)
{
	FILE *file = fopen("/proc/meminfo", "re");
	unsigned int found = 0;
	double kib = 0;
	char line[128];

	while (file && fgets(line, sizeof(line), file)) {
		char *value = line;

		if (qc_name_index(kinds, count, strsep(&value, ":")) < 0 || !value)
			continue;
		kib += strtod(value, NULL);
		found++;
	}
	if (file)
		fclose(file);
	if (found != count)
		return qc_no_figure("/proc/meminfo does not show it");
	return qc_figure(kib * 1024);
}

struct qc_figure qc_kernel_memory(void)
{
	static const char *const kinds[] = { "SUnreclaim", "VmallocUsed", "Percpu" };

	return sum_meminfo(kinds, QC_ARRAY_SIZE(kinds));
}

struct qc_figure qc_available_memory(void)
{
	return sum_meminfo((const char *const[]){ "MemAvailable" }, 1);
}

struct qc_figure qc_module_memory(const char *name)
{
	char text[32];
	u64 bytes;

	qc_file_read(QC_PATH("/sys/module/%s/coresize", name), text, sizeof(text));
	if (!qc_parse_u64(text, 10, &bytes))
		return qc_no_figure("/sys/module does not show it");
	return qc_figure((double)bytes);
}
