// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <mntent.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/map.h"
#include "sys/netns.h"

#define OWN "/proc/thread-self/ns/net"
#define INITIAL_PID_NAMESPACE 0xeffffffcU /* its inode, fixed by the kernel */

struct netns {
	u64 cookie;
	char *path;
};

/* A path to each, as last listed. */
static struct {
	QC_DECLARE_ARRAY(struct netns, netns, count);
} listed;

u64 qc_netns_current(void)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	socklen_t size = sizeof(u64);
	u64 cookie = 0;

	if (fd >= 0) {
		getsockopt(fd, SOL_SOCKET, SO_NETNS_COOKIE, &cookie, &size);
		close(fd);
	}
	return cookie;
}

/* No other namespace has this sysctl. */
bool qc_netns_is_initial(void)
{
	return qc_file_exists("/proc/sys/net/core/netdev_max_backlog");
}

bool qc_netns_all_visible(void)
{
	struct stat own;

	/* A kernel may be built without PID namespaces. */
	if (stat("/proc/self/ns/pid", &own))
		return errno == ENOENT;
	return own.st_ino == INITIAL_PID_NAMESPACE;
}

/* To go on in the wrong namespace would change the wrong ports. */
static int go_home(int home, int result)
{
	int cause = errno;

	if (setns(home, CLONE_NEWNET))
		abort();
	close(home);
	errno = cause;
	return result;
}

int qc_netns_run_in(int fd, int (*work)(void *data), void *data)
{
	int home = open(OWN, O_RDONLY | O_CLOEXEC);

	if (home < 0)
		return -1;
	if (!setns(fd, CLONE_NEWNET))
		return go_home(home, work(data));
	close(home);
	return -1;
}

int qc_netns_make(void)
{
	int home = open(OWN, O_RDONLY | O_CLOEXEC);

	if (home < 0)
		return -1;
	if (!unshare(CLONE_NEWNET))
		return go_home(home, open(OWN, O_RDONLY | O_CLOEXEC));
	close(home);
	return -1;
}

static int read_cookie(void *cookie)
{
	*(u64 *)cookie = qc_netns_current();
	return 0;
}

/* The path may by now lead to something else, such as a pipe. */
static int open_path(const char *path, u64 *cookie)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || !qc_netns_run_in(fd, read_cookie, cookie))
		return fd;
	close(fd);
	return -1;
}

/* @name is as in "net:[4026531840]". */
static void consider(struct qc_map *seen, const char *name, const char *path)
{
	struct netns netns;
	int fd;

	if (strncmp(name, "net:[", 5) != 0 || qc_map_get_text(seen, name) >= 0)
		return;
	fd = open_path(path, &netns.cookie);
	if (fd < 0)
		return;
	close(fd);
	netns.path = strdup(path);
	if (!netns.path || qc_map_set_text(seen, name, 0) ||
	    !qc_array_append(&listed, netns, count, &netns)) {
		free(netns.path);
		qc_memory_failed();
	}
}

static void consider_link(struct qc_map *seen, const char *path)
{
	char name[64];

	qc_link_name(path, name, sizeof(name));
	consider(seen, name, path);
}

/* "ip netns" and container runtimes keep a namespace by mounting it. */
static void consider_mounts(struct qc_map *seen, const char *process)
{
	const struct mntent *entry;
	struct stat mounted;
	char name[64];
	FILE *table;

	if (qc_link_name(QC_PATH("%s/ns/mnt", process), name, sizeof(name)) ||
	    qc_map_get_text(seen, name) >= 0)
		return;
	table = setmntent(QC_PATH("%s/mounts", process), "re");
	if (!table)
		return;
	if (qc_map_set_text(seen, name, 0))
		qc_memory_failed();
	while ((entry = getmntent(table))) {
		const char *path = QC_PATH("%s/root%s", process, entry->mnt_dir);

		if (!strcmp(entry->mnt_type, "nsfs") && !stat(path, &mounted))
			consider(seen, QC_PATH("net:[%lu]", mounted.st_ino), path);
	}
	endmntent(table);
}

static void each_match(const char *pattern, struct qc_map *seen,
		       void (*look)(struct qc_map *seen, const char *path))
{
	glob_t found;
	size_t i;

	if (glob(pattern, GLOB_NOSORT, NULL, &found))
		return;
	for (i = 0; i < found.gl_pathc; i++)
		look(seen, found.gl_pathv[i]);
	globfree(&found);
}

static void consider_descriptors(struct qc_map *seen, const char *process)
{
	each_match(QC_PATH("%s/fd/*", process), seen, consider_link);
}

/* The paths that are likely to last longest come first. */
static void find_all(void)
{
	struct qc_map seen = {};

	while (listed.count)
		free(listed.netns[--listed.count].path);
	consider_link(&seen, OWN);
	consider_mounts(&seen, "/proc/self");
	each_match("/proc/[0-9]*/task/*/ns/net", &seen, consider_link);
	each_match("/proc/[0-9]*", &seen, consider_mounts);
	each_match("/proc/[0-9]*", &seen, consider_descriptors);
	qc_map_free(&seen);
}

json_t *qc_netns_list(void)
{
	json_t *cookies = json_array();
	u64 own = qc_netns_current();

	find_all();
	qc_json_append(cookies, qc_json_u64(own));
	for (unsigned int i = 0; i < listed.count; i++)
		if (listed.netns[i].cookie != own)
			qc_json_append(cookies, qc_json_u64(listed.netns[i].cookie));
	return cookies;
}

static const char *listed_path(u64 cookie)
{
	for (unsigned int i = 0; i < listed.count; i++)
		if (listed.netns[i].cookie == cookie)
			return listed.netns[i].path;
	return "";
}

static int open_listed(u64 cookie)
{
	u64 found;
	int fd = open_path(listed_path(cookie), &found);

	if (fd >= 0 && found == cookie)
		return fd;
	if (fd >= 0)
		close(fd);
	errno = ESRCH;
	return -1;
}

int qc_netns_open(u64 cookie)
{
	int fd = cookie == qc_netns_current() ? open(OWN, O_RDONLY | O_CLOEXEC) :
						open_listed(cookie);

	if (fd >= 0)
		return fd;
	find_all();
	return open_listed(cookie);
}

int qc_netns_run(u64 cookie, int (*work)(void *data), void *data)
{
	int fd, ret, cause;

	if (cookie == qc_netns_current())
		return work(data);
	fd = qc_netns_open(cookie);
	if (fd < 0)
		return -1;
	ret = qc_netns_run_in(fd, work, data);
	cause = errno;
	close(fd);
	errno = cause;
	return ret;
}
