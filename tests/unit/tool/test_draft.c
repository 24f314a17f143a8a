// SPDX-License-Identifier: GPL-2.0
/* What a replaced file keeps, and what a draft shows meanwhile. */
#include <errno.h>
#include <glob.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"
#include "fixture.h"

#define ACCESS_ACL "system.posix_acl_access"
#define NOBODY 65534

static const struct {
	struct posix_acl_xattr_header header;
	struct posix_acl_xattr_entry entry[5];
} nobody_reads = {
	{ POSIX_ACL_XATTR_VERSION },
	{ { ACL_USER_OBJ, ACL_READ | ACL_WRITE, ACL_UNDEFINED_ID },
	  { ACL_USER, ACL_READ, NOBODY },
	  { ACL_GROUP_OBJ, 0, ACL_UNDEFINED_ID },
	  { ACL_MASK, ACL_READ, ACL_UNDEFINED_ID },
	  { ACL_OTHER, 0, ACL_UNDEFINED_ID } },
};

static char directory[PATH_MAX];

static void write_whole(const char *path, const char *text)
{
	struct qc_draft draft;

	assert_false(qc_draft_open(&draft, path));
	fputs(text, draft.file);
	assert_false(qc_draft_commit(&draft));
	assert_false(qc_draft_close(&draft));
}

static int enter_directory(void **state UNUSED)
{
	qc_path(directory, "%s/draft-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	if (!mkdtemp(directory) || chdir(directory))
		return -1;
	umask(022);
	write_whole("out", "old");
	return 0;
}

/* It fails if a draft was left. */
static int leave_directory(void **state UNUSED)
{
	return unlink("out") || chdir("/") || rmdir(directory);
}

static void assert_holds(const char *expected)
{
	char text[64];

	assert_false(qc_file_read("out", text, sizeof(text)));
	assert_string_equal(text, expected);
}

static void set_or_skip(const char *path, const char *name, const void *value, size_t size)
{
	if (!setxattr(path, name, value, size, 0))
		return;
	assert_int_equal(errno, ENOTSUP);
	print_message("%s cannot hold %s\n", directory, name);
	skip();
}

static void acl_and_attributes_are_kept(void **state UNUSED)
{
	char value[sizeof(nobody_reads)];

	set_or_skip("out", ACCESS_ACL, &nobody_reads, sizeof(nobody_reads));
	set_or_skip("out", "user.site", "dmz", 4);
	write_whole("out", "new");
	assert_holds("new");
	assert_int_equal(getxattr("out", ACCESS_ACL, value, sizeof(value)), sizeof(value));
	assert_memory_equal(value, &nobody_reads, sizeof(value));
	assert_int_equal(getxattr("out", "user.site", value, sizeof(value)), 4);
	assert_string_equal(value, "dmz");
}

static void directory_adds_no_reader(void **state UNUSED)
{
	assert_false(chmod("out", 0640));
	set_or_skip(".", "system.posix_acl_default", &nobody_reads, sizeof(nobody_reads));
	write_whole("out", "new");
	assert_int_equal(getxattr("out", ACCESS_ACL, NULL, 0), -1);
}

static void draft_has_no_name_until_committed(void **state UNUSED)
{
	struct qc_draft draft;
	char name[NAME_MAX];
	glob_t found;

	assert_false(qc_draft_open(&draft, "out"));
	assert_false(glob("*", GLOB_PERIOD, NULL, &found));
	assert_int_equal(found.gl_pathc, 3); /* with "." and ".." */
	globfree(&found);
	fputs("first", draft.file);
	assert_holds("old");
	assert_false(qc_draft_commit(&draft));
	qc_link_name(QC_PATH("/proc/self/fd/%d", fileno(draft.file)), name, sizeof(name));
	assert_string_equal(name, "out");
	fputs(" second", draft.file);
	assert_false(qc_draft_close(&draft));
	assert_holds("first second");
}

static void abandoned_draft_changes_nothing(void **state UNUSED)
{
	struct qc_draft draft;

	assert_false(qc_draft_open_quick(&draft, "out"));
	fputs("new", draft.file);
	assert_false(qc_draft_close(&draft));
	assert_holds("old");
}

#define DRAFT_TEST(name) cmocka_unit_test_setup_teardown(name, enter_directory, leave_directory)

int main(void)
{
	const struct CMUnitTest tests[] = {
		DRAFT_TEST(acl_and_attributes_are_kept),
		DRAFT_TEST(directory_adds_no_reader),
		DRAFT_TEST(draft_has_no_name_until_committed),
		DRAFT_TEST(abandoned_draft_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
