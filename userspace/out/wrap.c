// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "base/text.h"
#include "out/wrap.h"

#define HANGING_INDENT 4

size_t qc_line_length(const char *text, size_t room)
{
	size_t length = strlen(text);
	const char *space = length > room ? memrchr(text, ' ', room + 1) : NULL;

	return space ? (size_t)(space - text) : length;
}

void qc_print_wrapped(FILE *out, const char *text, int column, int indent)
{
	size_t length = qc_line_length(text, QC_PAGE_WIDTH - column);

	while (text[length]) {
		fprintf(out, "%.*s\n%*s", (int)length, text, indent, "");
		text += length + 1;
		length = qc_line_length(text, QC_PAGE_WIDTH - indent);
	}
	fprintf(out, "%s\n", text);
}

void qc_paragraph(FILE *out, const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	qc_text_clean(text);
	qc_print_wrapped(out, text, 0, HANGING_INDENT);
}
