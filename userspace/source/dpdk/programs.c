// SPDX-License-Identifier: GPL-2.0
/*
 * A program's socket is RUNTIME/dpdk/PREFIX/dpdk_telemetry.v2, where RUNTIME depends on its
 * user and its environment. So the kernel's tables of sockets are asked, and not the disk.
 */
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "source/dpdk/programs.h"
#include "sys/sockets.h"

/* Programs with --in-memory may share a prefix, and then add ":1" and so on. */
#define SOCKET_NAME "dpdk_telemetry.v2*"

/* A container that shares only this directory with the program has nothing else to go by. */
#define USUAL_SOCKETS "{/var,}/run/dpdk/*/" SOCKET_NAME

struct listener {
	struct qc_unix_socket socket;
	u64 pid; /* that holds it, or 0 if none is in sight */
};

struct search {
	QC_DECLARE_ARRAY(struct listener, listener, count);
	struct qc_map seen; /* namespaces, and sockets' files */
	struct qc_dpdk_programs *programs;
	const char *wanted;
	bool no_memory;
};

static bool is_new(struct search *search, const char *key)
{
	if (qc_map_get_text(&search->seen, key) >= 0)
		return false;
	search->no_memory |= !!qc_map_set_text(&search->seen, key, 0);
	return true;
}

static int note_listener(const struct qc_unix_socket *bound, void *data)
{
	struct listener one = { .socket = *bound };
	struct search *search = data;

	if (bound->listening)
		search->no_memory |= !qc_array_append(search, listener, count, &one);
	return 0;
}

static void read_table(struct search *search, const char *process)
{
	char name[QC_NAME_SIZE];

	if (!qc_link_name(QC_PATH("%s/ns/net", process), name, sizeof(name)) &&
	    is_new(search, name))
		qc_each_unix_socket(process, "*/dpdk/*/" SOCKET_NAME, note_listener, search);
}

static int note_holder(u64 inode, u64 pid, void *data)
{
	struct search *search = data;

	for (unsigned int i = 0; i < search->count; i++)
		if (search->listener[i].socket.inode == inode && !search->listener[i].pid)
			search->listener[i].pid = pid;
	return 0;
}

/* As the process sees it: /var/run is a link to /run, which must not lead out of its root. */
static int open_socket(const char *path, u64 pid)
{
	const char *root = QC_PATH("/proc/%" PRIu64 "/root", pid);

	return qc_open_in_root(qc_file_exists(root) ? root : "", path);
}

static void note_trouble(struct qc_error *trouble, const char *path)
{
	/* A program that was killed has left its file behind. */
	if (errno == ECONNREFUSED || errno == ENOENT)
		return;
	if (errno == EAGAIN)
		qc_error_set(trouble, QC_CANNOT_MEASURE,
			     "the program at %s does not answer; see whether it is stopped", path);
	else if (errno == EACCES || errno == EPERM)
		qc_error_set(trouble, QC_CANNOT_MEASURE, "cannot connect to %s: %m; %s", path,
			     geteuid() ? "run it with sudo, or as the program's user" :
					 "it needs CAP_DAC_OVERRIDE and CAP_SYS_PTRACE");
	else
		qc_error_set(trouble, QC_CANNOT_MEASURE, "cannot connect to %s: %m", path);
}

static void connect_to(struct search *search, int file, const char *path, const char *prefix)
{
	struct qc_telemetry *one;
	struct stat about;

	if (fstat(file, &about) || !S_ISSOCK(about.st_mode) ||
	    !is_new(search, QC_PATH("%lu %lu", about.st_dev, about.st_ino)))
		return;
	one = qc_telemetry_open(file, prefix);
	if (!one) {
		search->no_memory |= errno == ENOMEM;
		note_trouble(&search->programs->trouble, path);
	} else if (!qc_array_append(search->programs, program, count, &one)) {
		qc_telemetry_close(one);
		search->no_memory = true;
	}
}

static void visit(struct search *search, const char *path, u64 pid)
{
	char *directory = QC_PATH("%.*s", (int)(strrchr(path, '/') - path), path);
	const char *prefix = basename(directory), *wanted = search->wanted;
	int file;

	if (wanted && strcmp(wanted, prefix) != 0 &&
	    (!pid || strcmp(wanted, QC_PATH("%" PRIu64, pid)) != 0))
		return;
	file = open_socket(path, pid);
	if (file < 0) {
		note_trouble(&search->programs->trouble, path);
		return;
	}
	connect_to(search, file, path, prefix);
	close(file);
}

static void visit_usual(struct search *search, const char *path)
{
	visit(search, path, 0);
}

static void each_match(struct search *search, const char *pattern,
		       void (*look)(struct search *search, const char *path))
{
	glob_t found = {};

	search->no_memory |= glob(pattern, GLOB_BRACE, NULL, &found) == GLOB_NOSPACE;
	for (size_t i = 0; i < found.gl_pathc; i++)
		look(search, found.gl_pathv[i]);
	globfree(&found);
}

int qc_dpdk_programs_open(struct qc_dpdk_programs *programs, const char *wanted)
{
	struct search search = { .programs = programs, .wanted = wanted };

	each_match(&search, "/proc/{self,[0-9]*}", read_table);
	if (search.count)
		qc_each_socket_holder(note_holder, &search);
	for (unsigned int i = 0; i < search.count; i++)
		visit(&search, search.listener[i].socket.path, search.listener[i].pid);
	each_match(&search, USUAL_SOCKETS, visit_usual);
	qc_map_free(&search.seen);
	free(search.listener);
	return search.no_memory ? -1 : 0;
}

void qc_dpdk_programs_close(struct qc_dpdk_programs *programs)
{
	for (unsigned int i = 0; i < programs->count; i++)
		qc_telemetry_close(programs->program[i]);
	free(programs->program);
}
