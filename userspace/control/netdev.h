/* SPDX-License-Identifier: GPL-2.0 */
/* Bringing an interface up, and giving a new one the place of an old one. */
#ifndef QC_CONTROL_NETDEV_H
#define QC_CONTROL_NETDEV_H

#include "sys/link.h"

/* Fails if its name is no longer its own, so that no other port is changed. */
int qc_netdev_check_name(const struct qc_link *link, struct qc_error *err);

/* Sets it up if it is down, and waits for its carrier. */
int qc_netdev_bring_up(const struct qc_link *link, struct qc_error *err);

/* Waits, whatever signals come. False if it is up, and its carrier did not come. */
bool qc_netdev_await_running(const char *interface);

/*
 * Sends @request, which makes or changes an interface and has room for two more
 * attributes, in the namespace @from. It ends up in @to, with @name and @index.
 * On its way it is in a namespace of its own. If we are killed then, that ends,
 * which deletes a virtual interface and sends a NIC's back. Failure is -1, with errno.
 */
int qc_netdev_pass_through(struct nlmsghdr *request, u64 from, u64 to, const char *name,
			   unsigned int index);

/*
 * Firewall rules, sockets and tunnels know an interface by its index. This sets
 * it down, and takes its addresses away. Failure is -1, with errno.
 */
int qc_netdev_renumber(const char *interface, unsigned int index, const char *name);

#endif /* QC_CONTROL_NETDEV_H */
