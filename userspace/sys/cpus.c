// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "sys/cpus.h"

/* Guest time, which follows, is in the first two already. */
enum column {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	COLUMNS
};

static int parse_cpu(struct qc_cpus *cpus, char *text)
{
	struct qc_cpu_use *cpu = qc_cpus_get(cpus, strtoul(text, &text, 10));
	u64 hz = sysconf(_SC_CLK_TCK);
	enum column column;

	if (!cpu)
		return -1;
	for (column = 0; column < COLUMNS; column++) {
		u64 ms = strtoull(text, &text, 10) * 1000 / hz;

		cpu->total_ms += ms;
		if (column != IDLE && column != IOWAIT)
			cpu->busy_ms += ms;
		if (column == SOFTIRQ)
			cpu->softirq_ms = ms;
		if (column == STEAL)
			cpu->steal_ms = ms;
	}
	return 0;
}

int qc_cpus_parse(struct qc_cpus *cpus, FILE *stat)
{
	char line[512];

	while (fgets(line, sizeof(line), stat) && !strncmp(line, "cpu", 3))
		if (isdigit((unsigned char)line[3]) && parse_cpu(cpus, line + 3))
			return -1;
	return 0;
}

int qc_cpus_read(struct qc_cpus *cpus)
{
	FILE *stat = fopen("/proc/stat", "re");
	int ret;

	if (!stat)
		return 0;
	ret = qc_cpus_parse(cpus, stat);
	fclose(stat);
	return ret;
}
