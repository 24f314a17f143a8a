/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Having capmod for the length of a capture, and leaving nothing behind. A
 * guard process outlives a capture that is killed: it unloads capmod, and
 * mends the file that was being written.
 */
#ifndef QC_CMD_CAPTURE_CAPMOD_H
#define QC_CMD_CAPTURE_CAPMOD_H

#include "cmd/capture/guard.h"
#include "control/change.h"

/**
 * struct qc_capmod_needs - the capmod that is wanted
 * @interfaces: up to a NULL; none means those of the capmod that is loaded
 * @path: "capmod" or "driver"; NULL accepts either
 * @exclusive: it must keep frames from the host's stack
 * @force: even from a port that seems to be in use
 */
struct qc_capmod_needs {
	const char *const *interfaces;
	const char *path;
	bool exclusive;
	bool force;
};

/* Starts zeroed, but for what @change says. */
struct qc_capmod_use {
	struct qc_change change;
	struct qc_capture_guard guard;
	bool loaded;
};

/* Loads capmod unless it is there. Follow with qc_capmod_release(), even on failure. */
int qc_capmod_acquire(struct qc_capmod_use *use, const struct qc_capmod_needs *needs,
		      struct qc_error *err);

/*
 * A capmod that was loaded for the capture takes no traffic by itself. The reader
 * asks with these flags, so the kernel gives the port back when it is closed.
 */
u32 qc_capmod_reader_flags(const struct qc_capmod_use *use, const struct qc_capmod_needs *needs);

/* Close the reader first. */
int qc_capmod_release(struct qc_capmod_use *use, struct qc_error *err);

#endif /* QC_CMD_CAPTURE_CAPMOD_H */
