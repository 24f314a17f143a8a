// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "cmd/check/results.h"

const char *const qc_check_result_names[QC_NR_CHECK_RESULTS] = {
	[QC_CHECK_OK] = "ok",
	[QC_CHECK_UNAVAILABLE] = "unavailable",
	[QC_CHECK_FAILED] = "failed",
};

void qc_check_add(struct qc_checks *checks, const char *id, enum qc_check_result result,
		  const char *format, ...)
{
	struct qc_check check = { .id = id, .result = result };
	char text[512], *split;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	split = result == QC_CHECK_OK ? NULL : strstr(text, "; ");
	if (split) {
		*split = '\0';
		check.fix = qc_intern("%s", split + 2);
	}
	check.found = qc_intern("%s", text);
	if (checks->count < QC_MAX_CHECKS)
		checks->check[checks->count++] = check;
}

bool qc_check_passed(const struct qc_checks *checks, const char *id)
{
	unsigned int i;

	for (i = 0; i < checks->count; i++)
		if (!strcmp(checks->check[i].id, id))
			return checks->check[i].result == QC_CHECK_OK;
	return false;
}

unsigned int qc_checks_with(const struct qc_checks *checks, enum qc_check_result result)
{
	unsigned int i, count = 0;

	for (i = 0; i < checks->count; i++)
		count += checks->check[i].result == result;
	return count;
}
