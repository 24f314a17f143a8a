// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
	static const u32 least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	unsigned int i, length;
	u32 code;

	if (*text < 0x80)
		return !is_control(*text);
	if (*text < 0xc0 || *text >= 0xf8)
		return 0;
	length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
	code = *text & (0x7f >> length);
	for (i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ||
	    is_control(code))
		return 0;
	return length;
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

/* Each kept text is in a tree, to be found, and on a stack, to be released. */
struct kept {
	struct kept *older;
	char text[];
};

static struct kept *newest;
static size_t nr_kept;
static void *tree;

static int compare_texts(const void *a, const void *b)
{
	return strcmp(a, b);
}

size_t qc_intern_mark(void)
{
	return nr_kept;
}

void qc_intern_release(size_t mark)
{
	for (; nr_kept > mark; nr_kept--) {
		struct kept *kept = newest;

		newest = kept->older;
		tdelete(kept->text, &tree, compare_texts);
		free(kept);
	}
}

static const char *intern(const char *text)
{
	const char *const *found = tfind(text, &tree, compare_texts);
	struct kept *kept;

	if (found)
		return *found;
	kept = malloc(sizeof(*kept) + strlen(text) + 1);
	if (!kept || !tsearch(strcpy(kept->text, text), &tree, compare_texts)) {
		free(kept);
		qc_memory_failed();
		return "(out of memory)";
	}
	kept->older = newest;
	newest = kept;
	nr_kept++;
	return kept->text;
}

const char *qc_intern(const char *format, ...)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	const char *kept;
	char text[QC_INTERN_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	qc_text_clean(text);

	pthread_mutex_lock(&lock);
	kept = intern(text);
	pthread_mutex_unlock(&lock);
	return kept;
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
