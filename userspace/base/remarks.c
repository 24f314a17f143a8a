// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "base/remarks.h"

void qc_remark(struct qc_remarks *remarks, const char *format, ...)
{
	char text[QC_INTERN_SIZE];
	unsigned int i;
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	/* Views take what follows a colon for a command, unless a stop ends it. */
	if (length >= (int)sizeof(text))
		memcpy(text + sizeof(text) - sizeof("..."), "...", sizeof("..."));
	qc_text_clean(text);
	for (i = 0; i < remarks->count; i++)
		if (!strcmp(remarks->text[i], text))
			return;
	if (remarks->count < QC_MAX_REMARKS)
		remarks->text[remarks->count++] = qc_intern("%s", text);
	else if (remarks->count == QC_MAX_REMARKS)
		remarks->text[remarks->count++] = qc_intern("Only the first %d notes are shown.",
							    QC_MAX_REMARKS);
}
