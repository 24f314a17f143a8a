// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "sys/sockets.h"

/* __SO_ACCEPTCON, as /proc/net/unix shows it. */
#define LISTENING "00010000"

struct qc_sockets_in_use qc_sockets_in_use(void)
{
	FILE *file = fopen("/proc/thread-self/net/protocols", "re");
	struct qc_sockets_in_use some = { !file, !file };
	char name[32], count[32];

	if (!file)
		return some;
	while (fscanf(file, "%31s %*s %31s%*[^\n]", name, count) == 2) {
		if (!strcmp(count, "0"))
			continue;
		some.udp |= !strcmp(name, "UDP") || !strcmp(name, "UDPv6");
		some.xdp |= !strcmp(name, "XDP");
	}
	fclose(file);
	return some;
}

int qc_each_unix_socket(const char *process, const char *pattern,
			int (*found)(const struct qc_unix_socket *bound, void *data), void *data)
{
	FILE *table = fopen(QC_PATH("%s/net/unix", process), "re");
	char line[512], flags[16], inode[24];
	struct qc_unix_socket bound;
	int ret = 0;

	if (!table)
		return 0;
	while (!ret && fgets(line, sizeof(line), table)) {
		if (sscanf(line, "%*s %*s %*s %15s %*s %*s %23s %108[^\n]", flags, inode,
			   bound.path) != 3 ||
		    fnmatch(pattern, bound.path, 0) || !qc_parse_u64(inode, 10, &bound.inode))
			continue;
		bound.listening = !strcmp(flags, LISTENING);
		ret = found(&bound, data);
	}
	fclose(table);
	return ret;
}

static bool socket_inode(DIR *descriptors, const char *name, u64 *inode)
{
	static const char prefix[] = "socket:[";
	char target[QC_NAME_SIZE];
	ssize_t length = readlinkat(dirfd(descriptors), name, target, sizeof(target));

	if (length < (ssize_t)sizeof(prefix))
		return false;
	target[length - 1] = '\0';
	return !strncmp(target, prefix, strlen(prefix)) &&
	       qc_parse_u64(target + strlen(prefix), 10, inode);
}

static int search_process(u64 pid, int (*found)(u64 inode, u64 pid, void *data), void *data)
{
	DIR *descriptors = opendir(QC_PATH("/proc/%" PRIu64 "/fd", pid));
	const struct dirent *entry;
	int ret = 0;
	u64 inode;

	if (!descriptors)
		return 0;
	while (!ret && (entry = readdir(descriptors)))
		if (socket_inode(descriptors, entry->d_name, &inode))
			ret = found(inode, pid, data);
	closedir(descriptors);
	return ret;
}

int qc_each_socket_holder(int (*found)(u64 inode, u64 pid, void *data), void *data)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	int ret = 0;
	u64 pid;

	if (!processes)
		return 0;
	while (!ret && (entry = readdir(processes)))
		if (qc_parse_u64(entry->d_name, 10, &pid))
			ret = search_process(pid, found, data);
	closedir(processes);
	return ret;
}

void qc_process_name(u64 pid, char name[QC_NAME_SIZE])
{
	qc_file_read(QC_PATH("/proc/%" PRIu64 "/comm", pid), name, QC_NAME_SIZE);
	qc_text_clean(name);
}
