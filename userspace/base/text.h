/* SPDX-License-Identifier: GPL-2.0 */
/* Strings, and above all those that come from users and files. */
#ifndef QC_BASE_TEXT_H
#define QC_BASE_TEXT_H

#include <qcycles/base.h>

#include "base/error.h"

#define QC_ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Makes @text valid UTF-8 without control characters, so that neither JSON nor
 * a terminal can take it for anything but text. Each bad byte becomes '?'.
 */
void qc_text_clean(char *text);

/* Copies as much as fits, and cleans it. */
void qc_text_copy(char *to, size_t size, const char *from);
#define QC_TEXT_SET(array, from) qc_text_copy(array, sizeof(array), from)

#define QC_INTERN_SIZE 512

/*
 * Formats and cleans a string that lasts as long as the process, for reasons
 * and notes. Equal texts share their storage, and so their address.
 */
qc_printf(1, 2) const char *qc_intern(const char *format, ...);

/*
 * For a loop without end, in a program of one thread: the second frees the
 * strings that were interned since the first.
 */
size_t qc_intern_mark(void);
void qc_intern_release(size_t mark);

/* The whole of @text as a number without sign or spaces, in base 10 or 16. */
bool qc_parse_u64(const char *text, int base, u64 *number);

/* Where @name is among @count @names, or -1. */
int qc_name_index(const char *const *names, size_t count, const char *name);

/* Whether @name fits one of the shell @patterns, which end with a NULL. */
bool qc_name_matches(const char *const *patterns, const char *name);
#define QC_ANY_OF(...) ((const char *const[]){ __VA_ARGS__, NULL })

#endif /* QC_BASE_TEXT_H */
