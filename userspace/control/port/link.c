// SPDX-License-Identifier: GPL-2.0
/* What "ip link set" sets. */
#include "control/port/kinds.h"
#include "control/port/replay.h"

#define USER_FLAGS                                                                          \
	(IFF_PROMISC | IFF_ALLMULTI | IFF_NOARP | IFF_MULTICAST | IFF_DEBUG | IFF_DYNAMIC | \
	 IFF_NOTRAILERS)

/* IF_OPER_UP, whose header does not go with the C library's. */
#define OPER_UP 6

/* Newer than some headers that we build with. */
enum {
	GSO_IPV4_MAX_SIZE = 63,
	GRO_IPV4_MAX_SIZE,
};

/* Setting gso_max_size also sets its IPv4 twin, so that comes later. */
static const struct {
	u16 type;
	const char *name;
} attributes[] = {
	{ IFLA_ADDRESS, "the MAC address" },
	{ IFLA_BROADCAST, "the broadcast address" },
	{ IFLA_MTU, "the MTU" },
	{ IFLA_TXQLEN, "the txqueuelen" },
	{ IFLA_GROUP, "the group" },
	{ IFLA_IFALIAS, "the alias" },
	{ IFLA_LINKMODE, "the link mode" },
	{ IFLA_PROTO_DOWN, "protodown" },
	{ IFLA_GSO_MAX_SEGS, "gso_max_segs" },
	{ IFLA_GSO_MAX_SIZE, "gso_max_size" },
	{ IFLA_GRO_MAX_SIZE, "gro_max_size" },
	{ GSO_IPV4_MAX_SIZE, "gso_ipv4_max_size" },
	{ GRO_IPV4_MAX_SIZE, "gro_ipv4_max_size" },
};

/* A bond lends its address to a port, and keeps the port's own. */
static const struct nlattr *own_address(const struct nlmsghdr *link)
{
	const struct nlattr *info = qc_link_attr(link, IFLA_LINKINFO);

	if (!strcmp(qc_attr_text(qc_attr_in(info, IFLA_INFO_SLAVE_KIND)), "bond"))
		return qc_attr_in(qc_attr_in(info, IFLA_INFO_SLAVE_DATA),
				  IFLA_BOND_SLAVE_PERM_HWADDR);
	return qc_link_attr(link, IFLA_ADDRESS);
}

static void add_attributes(struct qc_reading *reading, const struct nlmsghdr *link)
{
	union qc_message message;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(attributes); i++) {
		u16 type = attributes[i].type;
		const struct nlattr *attr = type == IFLA_ADDRESS ? own_address(link) :
								   qc_link_attr(link, type);

		if (!attr)
			continue;
		qc_message_begin_link(&message, RTM_SETLINK, reading->device->index);
		mnl_attr_put(&message.header, type, mnl_attr_get_payload_len(attr),
			     mnl_attr_get_payload(attr));
		qc_setting_add(reading, qc_message_setting(&message), "%s", attributes[i].name);
	}
}

static void add_flags(struct qc_reading *reading, const struct nlmsghdr *link, unsigned int mask,
		      const char *name)
{
	const struct ifinfomsg *now = mnl_nlmsg_get_payload(link);
	union qc_message message;
	struct ifinfomsg *info = qc_message_begin_link(&message, RTM_SETLINK,
						       reading->device->index);

	info->ifi_flags = now->ifi_flags & mask;
	info->ifi_change = mask;
	qc_setting_add(reading, qc_message_setting(&message), "%s", name);
}

static void add_altnames(struct qc_reading *reading, const struct nlattr *list)
{
	const struct nlattr *name;
	union qc_message message;
	struct nlattr *nest;

	mnl_attr_for_each_nested(name, list) {
		qc_message_begin_link(&message, RTM_NEWLINKPROP, reading->device->index);
		nest = mnl_attr_nest_start(&message.header, IFLA_PROP_LIST);
		qc_message_put(&message, name);
		mnl_attr_nest_end(&message.header, nest);
		qc_setting_add(reading, qc_message_setting(&message), "the altname %s",
			       qc_attr_text(name));
	}
}

static void add_token(struct qc_reading *reading, const struct nlattr *token)
{
	struct nlattr *families, *ipv6;
	union qc_message message;

	qc_message_begin_link(&message, RTM_SETLINK, reading->device->index);
	families = mnl_attr_nest_start(&message.header, IFLA_AF_SPEC);
	ipv6 = mnl_attr_nest_start(&message.header, AF_INET6);
	qc_message_put(&message, token);
	mnl_attr_nest_end(&message.header, ipv6);
	mnl_attr_nest_end(&message.header, families);
	qc_setting_add(reading, qc_message_setting(&message), "the IPv6 token");
}

static int parse_attributes(const struct nlmsghdr *link, void *reading)
{
	const struct nlattr *altnames = qc_link_attr(link, IFLA_PROP_LIST);
	const struct nlattr *token =
		qc_attr_in(qc_attr_in(qc_link_attr(link, IFLA_AF_SPEC), AF_INET6),
			   IFLA_INET6_TOKEN);

	add_attributes(reading, link);
	add_flags(reading, link, USER_FLAGS, "the flags");
	if (altnames)
		add_altnames(reading, altnames);
	if (token)
		add_token(reading, token);
	return MNL_CB_OK;
}

static int read_attributes(struct qc_reading *reading)
{
	return qc_ask_link(reading, parse_attributes);
}

const struct qc_setting_kind qc_link_attributes = {
	.name = "link attributes",
	.reach = QC_REACH_ANY,
	.flags = QC_SHARED,
	.read = read_attributes,
	.write = qc_replay,
};

/* A new VLAN's state is unknown until its carrier first changes. */
static void add_operstate(struct qc_reading *reading, const struct nlmsghdr *link)
{
	const struct nlattr *state = qc_link_attr(link, IFLA_OPERSTATE);
	struct qc_port_setting setting;
	union qc_message message;

	if (reading->device->is_port || mnl_attr_get_u8(state) != OPER_UP ||
	    mnl_attr_get_u8(qc_link_attr(link, IFLA_LINKMODE)))
		return;
	qc_message_begin_link(&message, RTM_SETLINK, reading->device->index);
	qc_message_put(&message, state);
	setting = qc_message_setting(&message);
	setting.optional = true;
	qc_setting_add(reading, setting, "the operational state");
}

static int parse_state(const struct nlmsghdr *link, void *reading)
{
	add_flags(reading, link, IFF_UP, "the link state");
	add_operstate(reading, link);
	return MNL_CB_OK;
}

static int read_state(struct qc_reading *reading)
{
	return reading->device->survives ? 0 : qc_ask_link(reading, parse_state);
}

const struct qc_setting_kind qc_link_state = {
	.name = "link state",
	.reach = QC_REACH_DOWN,
	.flags = QC_SHARED,
	.read = read_state,
	.write = qc_replay,
};
