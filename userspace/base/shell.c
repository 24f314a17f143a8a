// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <string.h>

#include "base/shell.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

static bool is_word(const char *text, const char *letters)
{
	return *text && *text != '-' && !text[strspn(text, letters)];
}

const char *qc_shell_port(const char *name)
{
	return is_word(name, PLAIN) ? name : QC_ANY_PORT;
}

const char *qc_shell_bus(const char *address)
{
	return is_word(address, PLAIN ":") ? address : "ADDRESS";
}
