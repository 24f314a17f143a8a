/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing, in a program that blocks its signals, to a pipe, socket or terminal
 * whose reader may stall. @stopping is asked several times a second while a write
 * waits. Once it is true, a descriptor that has taken nothing for two seconds is
 * given up, with EAGAIN.
 */
#ifndef QC_BASE_STOPPABLE_H
#define QC_BASE_STOPPABLE_H

#include <stdbool.h>
#include <stdio.h>

/* Returns how many bytes went out. If that is not all, errno says why. */
size_t qc_stoppable_write(int fd, const void *bytes, size_t length, bool (*stopping)(void));

/*
 * To use in place of @stream, which it flushes and never closes. It has no
 * fileno(). For a regular file, or without memory, it is @stream itself.
 */
FILE *qc_stoppable_stream(FILE *stream, bool (*stopping)(void));

#endif /* QC_BASE_STOPPABLE_H */
