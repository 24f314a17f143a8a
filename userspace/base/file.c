// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

char *qc_path(char path[PATH_MAX], const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vsnprintf(path, PATH_MAX, format, args) >= PATH_MAX)
		path[0] = '\0';
	va_end(args);
	return path;
}

bool qc_file_exists(const char *path)
{
	/* access() would leave out the capabilities of a user who is not root. */
	return !faccessat(AT_FDCWD, path, F_OK, AT_EACCESS);
}

bool qc_same_file(const char *input, const char *output)
{
	struct stat in, out;

	if (strcmp(input, "-") ? stat(input, &in) : fstat(STDIN_FILENO, &in))
		return false;
	return S_ISREG(in.st_mode) && !stat(output, &out) && in.st_dev == out.st_dev &&
	       in.st_ino == out.st_ino;
}

/* Closes @fd, and keeps the errno of what was done with it. */
static int finish(int fd, bool failed)
{
	int cause = errno;

	close(fd);
	errno = cause;
	return failed ? -1 : 0;
}

int qc_file_read(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length;

	text[0] = '\0';
	if (fd < 0)
		return -1;
	length = read(fd, text, size - 1);
	if (length >= 0) {
		text[length] = '\0';
		text[strcspn(text, "\n")] = '\0';
	}
	return finish(fd, length < 0);
}

const char *qc_file_find(const char *path, const char *(*match)(char *line, void *data), void *data)
{
	FILE *file = fopen(path, "re");
	const char *found = NULL;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return NULL;
	while (!found && getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		found = match(line, data);
	}
	free(line);
	fclose(file);
	return found;
}

int qc_file_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0)
		return -1;
	return finish(fd, dprintf(fd, "%s\n", text) < 0);
}

int qc_link_name(const char *path, char *name, size_t size)
{
	char target[PATH_MAX];
	ssize_t length = readlink(path, target, sizeof(target) - 1);

	name[0] = '\0';
	if (length < 0)
		return -1;
	target[length] = '\0';
	qc_text_copy(name, size, basename(target));
	return 0;
}

/* Leaves in @found the root, and after it a path without links or "..". */
static int resolve_in_root(char found[PATH_MAX], const char *root, const char *path)
{
	char left[PATH_MAX], target[PATH_MAX], *rest = qc_path(left, "%s", path), *name;
	size_t top = strlen(qc_path(found, "%s", root));
	unsigned int links = 0;

	while ((name = strsep(&rest, "/"))) {
		size_t end = strlen(found);
		ssize_t length;

		if (!strcmp(name, "..") && end > top)
			*strrchr(found, '/') = '\0';
		if (!*name || !strcmp(name, ".") || !strcmp(name, ".."))
			continue;
		if (!*qc_path(found, "%s", QC_PATH("%s/%s", found, name))) {
			errno = ENAMETOOLONG;
			return -1;
		}
		length = rest ? readlink(found, target, sizeof(target)) : -1;
		if (length < 0)
			continue;
		found[*target == '/' ? top : end] = '\0';
		rest = qc_path(left, "%s", QC_PATH("%.*s/%s", (int)length, target, rest));
		if (!*rest || ++links > MAXSYMLINKS) {
			errno = *rest ? ELOOP : ENAMETOOLONG;
			return -1;
		}
	}
	return 0;
}

int qc_open_in_root(const char *root, const char *path)
{
	char found[PATH_MAX], *rest;
	int fd;

	if (resolve_in_root(found, root, path))
		return -1;
	rest = found + strlen(root);
	strsep(&rest, "/");

	/* A name at a time, as any of them may have become a link since. */
	fd = open(QC_PATH("%s/", root), O_PATH | O_CLOEXEC);
	while (fd >= 0 && rest) {
		int parent = fd;

		fd = openat(parent, strsep(&rest, "/"), O_PATH | O_NOFOLLOW | O_CLOEXEC);
		finish(parent, fd < 0);
	}
	return fd;
}

int qc_make_directory(const char *path)
{
	const char *end = path;

	do {
		end = strchrnul(end + (*end == '/'), '/');
		if (mkdir(QC_PATH("%.*s", (int)(end - path), path), 0700) && errno != EEXIST)
			return -1;
	} while (*end);
	return 0;
}

int qc_flush(FILE *out, struct qc_error *err)
{
	if (!fflush(out) && !ferror(out))
		return qc_check_memory(err);
	if (errno == ENOMEM)
		return qc_no_memory(err);
	if (errno == EPIPE)
		return qc_cannot(
			err,
			"cannot write the output: its reader has gone; write to a file instead");
	return qc_cannot(err, "cannot write the output: %m; make room, or write it elsewhere");
}
