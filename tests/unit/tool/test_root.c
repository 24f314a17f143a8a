// SPDX-License-Identifier: GPL-2.0
/* A file is opened inside another process's root, whatever that process does meanwhile. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "fixture.h"

static char top[PATH_MAX];
static bool swaps;

/* In place of the C library's: box/run becomes a link just after it was seen to be none. */
ssize_t readlink(const char *path, char *buf, size_t len)
{
	ssize_t length = readlinkat(AT_FDCWD, path, buf, len);

	if (swaps && !strcmp(path, "box/run")) {
		assert_false(rename("box/run", "box/old"));
		assert_false(symlink(QC_PATH("%s/run", top), "box/run"));
	}
	return length;
}

static int make_roots(void **state UNUSED)
{
	swaps = false;
	if (!mkdtemp(qc_path(top, "%s/roots-XXXXXX", getenv("TMPDIR") ?: "/tmp")) || chdir(top))
		return -1;
	return qc_make_directory("box/run/file") || qc_make_directory("run/file");
}

static int remove_roots(void **state UNUSED)
{
	return chdir("/") || remove_tree(top);
}

static void assert_opens(const char *root, const char *path, const char *expected)
{
	int fd = qc_open_in_root(root, path);
	struct stat opened, wanted;

	assert_false(fstat(fd, &opened));
	assert_false(lstat(expected, &wanted));
	assert_int_equal(opened.st_ino, wanted.st_ino);
	close(fd);
}

static void links_and_parents_stay_inside(void **state UNUSED)
{
	assert_false(symlink("/run", "box/absolute"));
	assert_false(symlink("../run", "box/relative"));
	assert_opens("box", "/absolute/file", "box/run/file");
	assert_opens("box", "/relative/file", "box/run/file");
	assert_opens("box", "/../run/./file/", "box/run/file");
	assert_opens("box", "/absolute", "box/absolute");
	assert_opens("box", "/..", "box");
	assert_opens("", QC_PATH("%s/run/file", top), "run/file");
}

static void new_link_is_not_followed(void **state UNUSED)
{
	swaps = true;
	assert_int_equal(qc_open_in_root("box", "/run/file"), -1);
	assert_int_equal(errno, ENOTDIR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(links_and_parents_stay_inside, make_roots,
						remove_roots),
		cmocka_unit_test_setup_teardown(new_link_is_not_followed, make_roots, remove_roots),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
