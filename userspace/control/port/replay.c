// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <errno.h>

#include "control/port/replay.h"

void *qc_message_begin(union qc_message *message, u16 type, u16 flags, const void *fixed,
		       size_t size)
{
	memset(message, 0, sizeof(*message));
	mnl_nlmsg_put_header(message);
	message->header.nlmsg_type = type;
	message->header.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | flags;
	return memcpy(mnl_nlmsg_put_extra_header(&message->header, size), fixed, size);
}

struct ifinfomsg *qc_message_begin_link(union qc_message *message, u16 type, unsigned int index)
{
	struct ifinfomsg info = { .ifi_index = (int)index };

	return qc_message_begin(message, type, 0, &info, sizeof(info));
}

void qc_message_put(union qc_message *message, const struct nlattr *attr)
{
	if (attr)
		mnl_attr_put(&message->header, attr->nla_type, mnl_attr_get_payload_len(attr),
			     mnl_attr_get_payload(attr));
}

void qc_message_copy(union qc_message *message, const struct nlmsghdr *reply, size_t fixed_size,
		     u64 wanted)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, reply, fixed_size)
		if (mnl_attr_get_type(attr) < 64 && wanted & QC_ATTR(mnl_attr_get_type(attr)))
			qc_message_put(message, attr);
}

int qc_message_send(const union qc_message *message)
{
	return qc_netlink_send(NETLINK_ROUTE, &message->header, NULL, NULL);
}

struct qc_port_setting qc_message_setting(union qc_message *message)
{
	return (struct qc_port_setting){ .value = message, .size = message->header.nlmsg_len };
}

int qc_replay(const struct qc_device *device __attribute__((unused)),
	      const struct qc_port_setting *setting)
{
	return qc_netlink_send(NETLINK_ROUTE, setting->request, NULL, NULL);
}

struct nlattr *qc_attr_find(const struct nlmsghdr *message, size_t fixed_size, u16 type)
{
	struct nlattr *attr;

	mnl_attr_for_each(attr, message, fixed_size)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

struct nlattr *qc_attr_in(const struct nlattr *nest, u16 type)
{
	struct nlattr *attr;

	if (!nest)
		return NULL;
	mnl_attr_for_each_nested(attr, nest)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	return NULL;
}

u32 qc_attr_u32(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_u32(attr) : 0;
}

const char *qc_attr_text(const struct nlattr *attr)
{
	return attr ? mnl_attr_get_str(attr) : "";
}

const char *qc_attr_address(const struct nlattr *attr, char text[PATH_MAX])
{
	u16 length = attr ? mnl_attr_get_payload_len(attr) : 0;

	if (length != sizeof(struct in_addr) && length != sizeof(struct in6_addr))
		return "any";
	return inet_ntop(length == sizeof(struct in_addr) ? AF_INET : AF_INET6,
			 mnl_attr_get_payload(attr), text, PATH_MAX);
}

int qc_ask_link(struct qc_reading *reading, mnl_cb_t callback)
{
	union qc_rtnl_request request;
	struct ifinfomsg *info = qc_rtnl_begin(&request, RTM_GETLINK, 0, sizeof(*info));

	info->ifi_index = (int)reading->device->index;
	return qc_rtnl_talk(&request, callback, reading);
}

int qc_dump(u16 type, const void *fixed, size_t size, mnl_cb_t callback, void *data)
{
	union qc_rtnl_request request;

	memcpy(qc_rtnl_begin(&request, type, NLM_F_DUMP, size), fixed, size);
	if (qc_rtnl_talk(&request, callback, data) && errno != EOPNOTSUPP)
		return -1;
	return 0;
}
