/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on standard error. */
#ifndef QC_CLI_SAY_H
#define QC_CLI_SAY_H

#include "base/error.h"

/* "qcycles", unless main() sets another. */
extern const char *program_name;

/* One line, under the program's name. */
qc_printf(1, 2) void say(const char *format, ...);

/* For a program that redirects standard error: say() writes to @fd, or with -1 there again. */
void say_to(int fd);

#endif /* QC_CLI_SAY_H */
