/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file of metrics for node_exporter, which serves it whatever its age. So a
 * page that is no longer renewed is withdrawn: all that stays of it is "up 0".
 */
#ifndef QC_CMD_EXPORT_TEXTFILE_H
#define QC_CMD_EXPORT_TEXTFILE_H

#include <sys/types.h>

#include "base/clock.h"
#include "base/file.h"

/**
 * struct textfile - starts zeroed
 * @path: its name
 * @stream: a pipe or a device, which gets one page after another
 * @watchdog: otherwise, a child that withdraws the page if we die or hang
 * @heartbeat: a pipe to it, which gets a byte for each page
 * @failure: the errno of the latest write, or 0
 */
struct textfile {
	const char *path;
	struct qc_draft stream;
	pid_t watchdog;
	int heartbeat;
	int failure;
};

/*
 * For a page each @period. It forks, so it comes after qc_catch_signals(), and
 * before anything is opened that must end with this process.
 */
int textfile_open(struct textfile *file, const char *path, u64 period, struct qc_error *err);

/* A full disk may be cleared, so only a pipe or a device makes this fail. */
int textfile_write(struct textfile *file, const char *page, size_t size, struct qc_error *err);

/* Whether the page that is there names none of @interfaces, which end with NULL. */
bool textfile_is_of_others(const struct textfile *file, const char *const *interfaces);

/* Withdraws the page unless @keep. Returns @ret, or fails if the last write did. */
int textfile_close(struct textfile *file, bool keep, int ret, struct qc_error *err);

#endif /* QC_CMD_EXPORT_TEXTFILE_H */
