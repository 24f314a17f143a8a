// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

#include "base/text.h"

/* C0, DEL and C1, and the marks that reverse the direction of text. */
static bool is_control(u32 code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* The length of the printable UTF-8 character at @text, or 0. */
static unsigned int printable_length(const u8 *text)
{
	ucs4_t code = *text;
	int length = code < 0x80 ? 1 : u8_strmbtouc(&code, text);

	return length > 0 && !is_control(code) ? length : 0;
}

void qc_text_clean(char *text)
{
	while (*text) {
		unsigned int length = printable_length((u8 *)text);

		if (length)
			text += length;
		else
			*text++ = '?';
	}
}

void qc_text_copy(char *to, size_t size, const char *from)
{
	snprintf(to, size, "%s", from);
	qc_text_clean(to);
}

bool qc_parse_u64(const char *text, int base, u64 *number)
{
	char *end;

	if (!isxdigit((u8)*text))
		return false;
	errno = 0;
	*number = strtoull(text, &end, base);
	return !errno && !*end;
}

int qc_name_index(const char *const *names, size_t count, const char *name)
{
	size_t i;

	for (i = 0; i < count; i++)
		if (!strcmp(names[i], name))
			return (int)i;
	return -1;
}

bool qc_name_matches(const char *const *patterns, const char *name)
{
	while (*patterns)
		if (!fnmatch(*patterns++, name, 0))
			return true;
	return false;
}
