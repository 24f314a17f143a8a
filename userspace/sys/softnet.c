// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sys/softnet.h"

struct qc_value qc_softnet_sum(enum qc_softnet_column column)
{
	FILE *file = fopen("/proc/net/softnet_stat", "re");
	char line[512];
	u32 sum = 0;

	if (!file)
		return qc_no_value("cannot read /proc/net/softnet_stat");
	while (fgets(line, sizeof(line), file))
		sum += strtoul(column == QC_SOFTNET_DROPPED ? strchrnul(line, ' ') : line, NULL,
			       16);
	fclose(file);
	return qc_value(sum);
}
