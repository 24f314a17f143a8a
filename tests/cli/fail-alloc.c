// SPDX-License-Identifier: GPL-2.0
/*
 * For LD_PRELOAD: allocation number $FAIL_ALLOC fails. With 0, none does, and
 * their number goes to standard error at the end.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static unsigned long made, doomed;
static bool started;

/* The libraries' own constructors have run by now. */
static __attribute__((constructor)) void start(void)
{
	doomed = strtoul(getenv("FAIL_ALLOC") ?: "0", NULL, 10);
	started = true;
}

static __attribute__((destructor)) void end(void)
{
	if (!doomed)
		fprintf(stderr, "%lu\n", made);
}

static bool fails(void)
{
	if (!started || ++made != doomed)
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return fails() ? NULL : libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return fails() ? NULL : libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
	return fails() ? NULL : libc_realloc(memory, size);
}
