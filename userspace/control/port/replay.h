/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Settings that rtnetlink takes back much as it gave them. Each is saved as the
 * request that makes it again. Those hold interfaces' indexes, which is one
 * reason why a rebind gives each device its old one.
 */
#ifndef QC_CONTROL_PORT_REPLAY_H
#define QC_CONTROL_PORT_REPLAY_H

#include "base/file.h"
#include "control/port/setting.h"

#include <linux/rtnetlink.h>

/* Room for all of a reply, and for a few attributes more. */
union qc_message {
	struct nlmsghdr header;
	char bytes[QC_NETLINK_MAX + QC_RTNL_REQUEST_SIZE];
};

/* Starts a request with a copy of @fixed, and returns that copy. */
void *qc_message_begin(union qc_message *message, u16 type, u16 flags, const void *fixed,
		       size_t size);

/* The same for a request about the link @index. */
struct ifinfomsg *qc_message_begin_link(union qc_message *message, u16 type, unsigned int index);

#define QC_ATTR(type) (1ULL << (type))

/* Does nothing for NULL. */
void qc_message_put(union qc_message *message, const struct nlattr *attr);

/* Copies the attributes of @reply that are in the set @wanted. */
void qc_message_copy(union qc_message *message, const struct nlmsghdr *reply, size_t fixed_size,
		     u64 wanted);

int qc_message_send(const union qc_message *message);

/* As a setting whose value is its request. */
struct qc_port_setting qc_message_setting(union qc_message *message);

/* The write of a kind whose requests need nothing more. */
int qc_replay(const struct qc_device *device, const struct qc_port_setting *setting);

/* Each returns NULL if there is no such attribute, and accepts a NULL @nest. */
struct nlattr *qc_attr_find(const struct nlmsghdr *message, size_t fixed_size, u16 type);
struct nlattr *qc_attr_in(const struct nlattr *nest, u16 type);

/* 0, or "", for NULL. */
u32 qc_attr_u32(const struct nlattr *attr);
const char *qc_attr_text(const struct nlattr *attr);

/* An IP address as text, or "any" for NULL. */
const char *qc_attr_address(const struct nlattr *attr, char text[PATH_MAX]);
#define QC_ADDRESS(attr) qc_attr_address(attr, ((struct qc_path_buffer){}).text)

#define qc_link_attr(message, type) qc_attr_find(message, sizeof(struct ifinfomsg), type)

/* Gives @callback the RTM_NEWLINK message of the device that is being read. */
int qc_ask_link(struct qc_reading *reading, mnl_cb_t callback);

/* Dumps a table whose requests start with @fixed. One that the kernel lacks is empty. */
int qc_dump(u16 type, const void *fixed, size_t size, mnl_cb_t callback, void *data);

#endif /* QC_CONTROL_PORT_REPLAY_H */
