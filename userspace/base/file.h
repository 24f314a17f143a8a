/* SPDX-License-Identifier: GPL-2.0 */
/* Small files and paths. On failure these return -1 or NULL, and set errno. */
#ifndef QC_BASE_FILE_H
#define QC_BASE_FILE_H

#include <limits.h>
#include <stdio.h>

#include "base/text.h"

/* Formats a path. One that does not fit becomes "", which no file has. */
qc_printf(2, 3) char *qc_path(char path[PATH_MAX], const char *format, ...);

struct qc_path_buffer {
	char text[PATH_MAX];
};

/* The same, in a buffer that lasts to the end of the enclosing block. */
#define QC_PATH(...) qc_path(((struct qc_path_buffer){}).text, __VA_ARGS__)

bool qc_file_exists(const char *path);

/* Whether writing @output would replace @input, which may be "-". */
bool qc_same_file(const char *input, const char *output);

/* The first line, without its end. On failure, @text is "". */
int qc_file_read(const char *path, char *text, size_t size);

/* What @match makes of the first line that it takes. It gets each without its end. */
const char *qc_file_find(const char *path, const char *(*match)(char *line, void *data),
			 void *data);

/* One write to a file that exists, as sysfs wants it. */
int qc_file_write(const char *path, const char *text);

/* The last part of a symbolic link's target. On failure, @name is "". */
int qc_link_name(const char *path, char *name, size_t size);

/*
 * Opens @path with O_PATH, as if @root were "/": neither a link nor ".." leads out of it.
 * A link in the last place is not followed. openat2() does the same, but systemd refuses
 * that call to a unit with a dynamic user.
 */
int qc_open_in_root(const char *root, const char *path);

/* Makes @path and its parents; those that it makes are the owner's alone. */
int qc_make_directory(const char *path);

/**
 * struct qc_draft - a file that takes the place of another only once it is
 * worth having. It gets that one's owner, group, mode, ACL and other extended
 * attributes before its first byte. Where it cannot have them, or cannot take
 * the name, its bytes are copied into the old file instead.
 * @file: to write to. Its descriptor keeps its number, but not always its inode
 * @opened: the same, unless @file is a qc_stoppable_stream() around it
 * @final: its name to be, without symbolic links; "" for a device or a pipe
 * @temporary: its name until then, if it has one
 * @pending: it is not committed yet
 * @replaces: @final was there when it was opened
 * @in_place: it will be copied
 * @quick: from qc_draft_open_quick()
 */
struct qc_draft {
	FILE *file;
	FILE *opened;
	char final[PATH_MAX];
	char temporary[PATH_MAX];
	bool pending;
	bool replaces;
	bool in_place;
	bool quick;
};

/* It has no name, where the file system allows, so no death leaves it behind. */
int qc_draft_open(struct qc_draft *draft, const char *path);

/*
 * For one of a series, which is committed at once. That does not wait for the
 * disk, inotify reports no close but the last, and @file always has a descriptor.
 */
int qc_draft_open_quick(struct qc_draft *draft, const char *path);

/* Flushes the draft and gives it its name. It stays open for more. */
int qc_draft_commit(struct qc_draft *draft);

/* Closes it, and deletes it unless it was committed. */
int qc_draft_close(struct qc_draft *draft);

/* Flushes @out, and reports whatever has kept a part of the output from it. */
int qc_flush(FILE *out, struct qc_error *err);

#endif /* QC_BASE_FILE_H */
