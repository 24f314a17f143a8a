// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into export. Before each page it writes the heap's bytes in use to the pipe
 * "heaps", and waits for a line from the pipe "turns", for as long as that exists.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void wait_for_turn(void)
{
	struct mallinfo2 heap = mallinfo2();
	int turns = open("turns", O_RDWR), heaps;
	char line;

	if (turns < 0)
		return;
	heaps = open("heaps", O_RDWR);
	/* The test counts the descriptors between the write and its line. */
	if (dprintf(heaps, "%zu\n", heap.uordblks + heap.hblkhd) < 0 ||
	    read(turns, &line, 1) != 1 || close(heaps) || close(turns))
		abort();
}

FILE *open_memstream(char **text, size_t *size)
{
	typeof(open_memstream) *real = dlsym(RTLD_NEXT, "open_memstream");

	wait_for_turn();
	return real(text, size);
}
