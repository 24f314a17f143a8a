/* SPDX-License-Identifier: GPL-2.0 */
/* The core's "trace" file, read again and again: see docs/debugfs.md. */
#ifndef QC_CMD_TRACE_READER_H
#define QC_CMD_TRACE_READER_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"
#include "cmd/trace/model.h"

/* The core keeps this many polls of each queue. */
#define QC_POLLS_KEPT 128

/**
 * struct qc_poll_tracer - starts zeroed
 * @path: of the file
 * @level: at the start
 * @newest: for each queue, when the last poll that has been seen started
 */
struct qc_poll_tracer {
	char path[PATH_MAX];
	enum qc_level level;
	u64 newest[QC_MAX_QUEUES];
};

/* Finds the file, and fills in where @trace is taken. */
int qc_poll_tracer_open(struct qc_poll_tracer *tracer, struct qc_trace *trace,
			const char *interface, struct qc_error *err);

/* Adds the polls not yet seen to @trace; or, if that is NULL, passes them by. */
int qc_poll_tracer_read(struct qc_poll_tracer *tracer, struct qc_trace *trace,
			struct qc_error *err);
int qc_poll_tracer_parse(struct qc_poll_tracer *tracer, struct qc_trace *trace, FILE *file,
			 struct qc_error *err);

#endif /* QC_CMD_TRACE_READER_H */
