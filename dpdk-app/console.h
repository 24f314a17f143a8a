/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who may write where. DPDK prints to stdout and stderr as well as to its log,
 * so this works on the descriptors.
 */
#ifndef DPDK_CAP_CONSOLE_H
#define DPDK_CAP_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

/* Returns the real stdout, or NULL. All else printed there goes to stderr. */
FILE *console_take_stdout(void);

/* Between these two, whatever is printed is kept back, but for say(). */
void console_mute(void);
void console_unmute(void);

/*
 * The first line kept back since console_forget(), which tends to give a
 * failure's cause; or @otherwise.
 */
const char *console_complaint(const char *otherwise);
bool console_mentions(const char *words);
void console_forget(void);

#endif /* DPDK_CAP_CONSOLE_H */
