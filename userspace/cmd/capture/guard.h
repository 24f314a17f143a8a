/* SPDX-License-Identifier: GPL-2.0 */
/* A process that outlives a capture that is killed, and mends its file. */
#ifndef QC_CMD_CAPTURE_GUARD_H
#define QC_CMD_CAPTURE_GUARD_H

#include <sys/types.h>

#include "cmd/capture/output.h"

/* Starts zeroed. @note is for the writer's policy. */
struct qc_capture_guard {
	struct qc_write_note *note;
	pid_t pid;
	int lifeline;
};

/*
 * It forks, so call it before there are threads or devices for the child to hold.
 * After mending, the child calls @then with its copy of @data, unless that is NULL.
 * Follow with qc_capture_guard_end(), even on failure.
 */
int qc_capture_guard_start(struct qc_capture_guard *guard, void (*then)(void *data), void *data,
			   struct qc_error *err);

/* Ends the process before it has done anything. */
void qc_capture_guard_end(struct qc_capture_guard *guard);

#endif /* QC_CMD_CAPTURE_GUARD_H */
