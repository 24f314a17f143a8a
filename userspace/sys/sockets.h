/* SPDX-License-Identifier: GPL-2.0 */
/* Sockets, as procfs shows them. */
#ifndef QC_SYS_SOCKETS_H
#define QC_SYS_SOCKETS_H

#include <sys/un.h>

#include "base/value.h"

struct qc_sockets_in_use {
	bool udp;
	bool xdp;
};

/* In this thread's network namespace. If that cannot be read, there may be any. */
struct qc_sockets_in_use qc_sockets_in_use(void);

struct qc_unix_socket {
	u64 inode;
	bool listening;
	char path[sizeof(struct sockaddr_un)];
};

/*
 * Calls @found for each socket whose path fits the glob @pattern, in the network namespace of
 * the directory @process in /proc, until it returns something but 0, which is then the result.
 */
int qc_each_unix_socket(const char *process, const char *pattern,
			int (*found)(const struct qc_unix_socket *bound, void *data), void *data);

/*
 * Calls @found for each descriptor of a socket, in the order of the processes' IDs, until it
 * returns something but 0, which is then the result. The kernel tells a holder nowhere else.
 */
int qc_each_socket_holder(int (*found)(u64 inode, u64 pid, void *data), void *data);

/* "" if it has ended. */
void qc_process_name(u64 pid, char name[QC_NAME_SIZE]);

#endif /* QC_SYS_SOCKETS_H */
