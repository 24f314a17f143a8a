/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Network namespaces, known by their cookies: an inode's number is used again,
 * and a cookie never is. Failures return -1 and set errno.
 */
#ifndef QC_SYS_NETNS_H
#define QC_SYS_NETNS_H

#include "base/json.h"

/* The one that this thread is in. */
u64 qc_netns_current(void);

/* Where a driver's new interface appears. */
bool qc_netns_is_initial(void);

/* False in a container that has its own PID namespace. */
bool qc_netns_all_visible(void);

/* Looks for them anew, and returns an array of their cookies, to be freed. */
json_t *qc_netns_list(void);

/* A descriptor. errno is ESRCH if the namespace has ended. */
int qc_netns_open(u64 cookie);

/* A descriptor of a new, empty one, which ends when that is closed. */
int qc_netns_make(void);

/* Both return what @work does in that namespace. */
int qc_netns_run_in(int fd, int (*work)(void *data), void *data);
int qc_netns_run(u64 cookie, int (*work)(void *data), void *data);

#endif /* QC_SYS_NETNS_H */
