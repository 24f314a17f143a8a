// SPDX-License-Identifier: GPL-2.0
/* Strings that nobody frees. uthash keeps them in order, so the newest can be released. */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "base/text.h"

struct string {
	UT_hash_handle hh;
	char text[];
};

static struct string *strings;

size_t qc_intern_mark(void)
{
	return HASH_COUNT(strings);
}

void qc_intern_release(size_t mark)
{
	while (HASH_COUNT(strings) > mark) {
		struct string *newest = ELMT_FROM_HH(strings->hh.tbl, strings->hh.tbl->tail);

		HASH_DEL(strings, newest);
		free(newest);
	}
}

static struct string *add(const char *text, size_t length)
{
	struct string *string = malloc(sizeof(*string) + length + 1);

	if (!string)
		return NULL;
	memcpy(string->text, text, length + 1);
	HASH_ADD_KEYPTR(hh, strings, string->text, length, string);
	if (string->hh.tbl)
		return string;
	free(string);
	return NULL;
}

static const char *intern(const char *text)
{
	size_t length = strlen(text);
	struct string *string;

	HASH_FIND(hh, strings, text, length, string);
	if (!string)
		string = add(text, length);
	if (string)
		return string->text;
	qc_memory_failed();
	return "(out of memory)";
}

const char *qc_intern(const char *format, ...)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	char text[QC_INTERN_SIZE];
	const char *kept;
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
