/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the scanner. Formats need none of this. */
#ifndef QC_SOURCE_TEXT_SCANNER_H
#define QC_SOURCE_TEXT_SCANNER_H

#include "source/text/format.h"

/* Takes the markup off @line in place, and tells @scan of its quoting. */
char *qc_strip_markup(struct qc_scanner *scan, char *line);

/* Whether all of @line is: a line of diff's own, or "[snip]". */
bool qc_is_markup(const char *line);

/* A line that is no output: a prompt, a command or prose. */
void qc_read_context(struct qc_scanner *scan, const char *line);

extern const struct qc_text_format *qc_formats[] __asm__("__start_qc_text_format_table");
extern const struct qc_text_format *qc_formats_stop[] __asm__("__stop_qc_text_format_table");

/* Gives each format its state. Fails only for memory, and needs the second even then. */
int qc_formats_start(struct qc_scanner *scan);
void qc_formats_free(struct qc_scanner *scan);

/* Whether a format took @line, or for the second, its end from a heading on. */
bool qc_formats_read(struct qc_scanner *scan, const char *line);
bool qc_formats_read_from_heading(struct qc_scanner *scan, const char *line);
void qc_formats_end(struct qc_scanner *scan);

bool qc_formats_know_command(const char *line);
void qc_formats_tell_command(struct qc_scanner *scan);

#endif /* QC_SOURCE_TEXT_SCANNER_H */
