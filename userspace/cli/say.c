// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/say.h"

const char *program_name = "qcycles";
static int say_fd = -1;

void say_to(int fd)
{
	say_fd = fd;
}

void say(const char *format, ...)
{
	char line[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	qc_text_clean(line);
	if (say_fd < 0)
		fprintf(stderr, "%s: %s\n", program_name, line);
	else
		dprintf(say_fd, "%s: %s\n", program_name, line);
}
