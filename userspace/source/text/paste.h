/* SPDX-License-Identifier: GPL-2.0 */
/* Lines of "NAME: NUMBER", out of text as people save and paste it. */
#ifndef QC_SOURCE_TEXT_PASTE_H
#define QC_SOURCE_TEXT_PASTE_H

#include <jansson.h>

#include "base/lines.h"
#include "base/stats.h"

#define QC_MAX_PASTE_MIB 64

/* Starts zeroed. */
struct qc_paste {
	struct qc_stats counters;
	json_t *index; /* each name's place in @counters */
	unsigned long lines;
};

/*
 * Reads from the current line on. Prompts, prose and values that are not
 * numbers are passed over, and so is quoting in front of a line.
 */
int qc_paste_read(struct qc_paste *paste, struct qc_lines *lines, struct qc_error *err);
const struct qc_stat *qc_paste_find(const struct qc_paste *paste, const char *name);
void qc_paste_free(struct qc_paste *paste);

/* Undoes what mail, a web page or a terminal's colours did to a line. */
void qc_paste_plain(char *text);

#define QC_THOUSANDS ",.'"

/*
 * Reads a whole number whose thousands may be set off by one of @marks. Returns
 * what follows it, or NULL if there is none or it has more than 64 bits.
 */
const char *qc_paste_number(const char *text, const char *marks, u64 *number);

#endif /* QC_SOURCE_TEXT_PASTE_H */
