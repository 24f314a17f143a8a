// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

static __thread bool memory_failed;

void qc_memory_failed(void)
{
	memory_failed = true;
}

int qc_check_memory(struct qc_error *err)
{
	if (!memory_failed)
		return 0;
	memory_failed = false;
	return qc_no_memory(err);
}

void qc_error_set(struct qc_error *err, enum qc_status status, const char *format, ...)
{
	char text[sizeof(err->text)];
	va_list args;

	if (status == QC_BAD_INPUT && (memory_failed || errno == ENOMEM)) {
		*err = (struct qc_error){ QC_CANNOT_MEASURE, QC_NO_MEMORY };
		memory_failed = false;
		return;
	}
	/* An argument may be err->text itself, to add context to it. */
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	QC_TEXT_SET(err->text, text);
	err->status = status;
}

int qc_cannot_write(const char *path, struct qc_error *err)
{
	return qc_bad_input(err,
			    "cannot write '%s': %m; name a file in a directory that you can write to",
			    path);
}
