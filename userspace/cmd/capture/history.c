// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

#include "cmd/capture/history.h"

struct qc_past_file {
	struct qc_past_file *prev, *next;
	u64 inode;
	char path[];
};

static void forget(struct qc_file_history *history, struct qc_past_file *file)
{
	DL_DELETE(history->oldest, file);
	history->count--;
	free(file);
}

static void forget_path(struct qc_file_history *history, const char *path)
{
	struct qc_past_file *file = history->oldest;

	while (file && strcmp(file->path, path) != 0)
		file = file->next;
	if (file)
		forget(history, file);
}

static int delete_oldest(struct qc_file_history *history, struct qc_error *err)
{
	struct qc_past_file *file = history->oldest;
	struct stat found;

	if (!lstat(file->path, &found) && found.st_ino == file->inode && unlink(file->path) &&
	    errno != ENOENT)
		return qc_cannot(err, "cannot delete '%s' to keep to -W: %m; write elsewhere",
				 file->path);
	forget(history, file);
	return 0;
}

int qc_file_history_add(struct qc_file_history *history, const struct qc_output *output, u64 limit,
			struct qc_error *err)
{
	const char *path = output->draft.final;
	struct qc_past_file *file = calloc(1, sizeof(*file) + strlen(path) + 1);

	if (!file)
		return qc_no_memory(err);
	file->inode = output->inode;
	strcpy(file->path, path);
	if (output->draft.replaces)
		forget_path(history, path);
	DL_APPEND(history->oldest, file);
	history->count++;
	while (history->oldest && history->count > limit)
		if (delete_oldest(history, err))
			return -1;
	return 0;
}

void qc_file_history_free(struct qc_file_history *history)
{
	while (history->oldest)
		forget(history, history->oldest);
}
