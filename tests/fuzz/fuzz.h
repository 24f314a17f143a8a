/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers share. Each of the other C files is one libFuzzer target. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <qcycles/base.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* The tool's main(), renamed. */
int qcycles_main(int argc, char **argv);

/* The path of file 0 or 1, which then holds @data. */
static inline char *as_file(unsigned int which, const u8 *data, size_t size)
{
	static char path[2][32];
	static int fd[2];

	if (!fd[which]) {
		fd[which] = memfd_create("input", 0);
		sprintf(path[which], "/proc/self/fd/%d", fd[which]);
	}
	if (ftruncate(fd[which], 0) || pwrite(fd[which], data, size, 0) != (ssize_t)size)
		abort();
	return path[which];
}

static inline void run_tool(char **argv)
{
	int argc = 0, status;

	while (argv[argc])
		argc++;
	optind = 0;
	status = qcycles_main(argc, argv);
	qc_intern_release(0);
	if (status < 0 || status > 3)
		abort();
}

#define QCYCLES(...) run_tool((char *[]){ "qcycles", __VA_ARGS__, NULL })

#endif /* TESTS_FUZZ_H */
