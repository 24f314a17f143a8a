// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/text.h"
#include "sys/cgroup.h"

/* A container's mount is of its own cgroup, which has another inode. */
static bool is_root(int fd)
{
	struct statfs system;
	struct stat directory;

	return !fstatfs(fd, &system) && system.f_type == CGROUP2_SUPER_MAGIC &&
	       !fstat(fd, &directory) && directory.st_ino == 1;
}

/*
 * "ip netns exec" hides them, and init still has them. A mount of our own would
 * reset the options of the machine's.
 */
int qc_cgroup_open_root(void)
{
	static const char *const mounts[] = {
		"/sys/fs/cgroup",
		"/sys/fs/cgroup/unified",
		"/proc/1/root/sys/fs/cgroup",
		"/proc/1/root/sys/fs/cgroup/unified",
	};
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(mounts); i++) {
		int fd = open(mounts[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC);

		if (fd < 0)
			continue;
		if (is_root(fd))
			return fd;
		close(fd);
	}
	return -1;
}
