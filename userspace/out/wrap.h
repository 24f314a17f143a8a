/* SPDX-License-Identifier: GPL-2.0 */
/* Breaking prose into lines, at its spaces. Widths are counted in bytes. */
#ifndef QC_OUT_WRAP_H
#define QC_OUT_WRAP_H

#include <stdio.h>

#include "base/error.h"

#define QC_PAGE_WIDTH 100

/* How much of @text goes on a line of @room. If its first word is longer than that, all. */
size_t qc_line_length(const char *text, size_t room);

/* Goes on from @column, wraps to the page with a margin of @indent, and ends the line. */
void qc_print_wrapped(FILE *out, const char *text, int column, int indent);

/* A paragraph, with a hanging indent. */
qc_printf(2, 3) void qc_paragraph(FILE *out, const char *format, ...);

#endif /* QC_OUT_WRAP_H */
