// SPDX-License-Identifier: GPL-2.0
/* A device's place in a bridge, a bond or a VRF, and what "bridge" sets on it. */
#include <errno.h>
#include <netinet/ether.h>

#include "base/file.h"
#include "control/port/kinds.h"
#include "control/port/replay.h"

#include <linux/if_bridge.h>

#define MAX_VLAN 4094

/* Newer than some headers that we build with. */
enum {
	BRPORT_MAB = 40,
	BRPORT_MCAST_MAX_GROUPS = 42,
	BRPORT_NEIGH_VLAN_SUPPRESS,
	BRPORT_BACKUP_NHID,
};

struct option {
	u16 type;
	const char *name;
};

static const struct option bridge_options[] = {
	{ IFLA_BRPORT_PRIORITY, "priority" },
	{ IFLA_BRPORT_MODE, "hairpin" },
	{ IFLA_BRPORT_GUARD, "guard" },
	{ IFLA_BRPORT_PROTECT, "root_block" },
	{ IFLA_BRPORT_FAST_LEAVE, "fastleave" },
	{ IFLA_BRPORT_LEARNING, "learning" },
	{ IFLA_BRPORT_UNICAST_FLOOD, "flood" },
	{ IFLA_BRPORT_PROXYARP, "proxy_arp" },
	{ IFLA_BRPORT_PROXYARP_WIFI, "proxy_arp_wifi" },
	{ IFLA_BRPORT_MULTICAST_ROUTER, "mcast_router" },
	{ IFLA_BRPORT_MCAST_FLOOD, "mcast_flood" },
	{ IFLA_BRPORT_MCAST_TO_UCAST, "mcast_to_unicast" },
	{ IFLA_BRPORT_VLAN_TUNNEL, "vlan_tunnel" },
	{ IFLA_BRPORT_BCAST_FLOOD, "bcast_flood" },
	{ IFLA_BRPORT_GROUP_FWD_MASK, "group_fwd_mask" },
	{ IFLA_BRPORT_NEIGH_SUPPRESS, "neigh_suppress" },
	{ IFLA_BRPORT_ISOLATED, "isolated" },
	{ IFLA_BRPORT_BACKUP_PORT, "backup_port" },
	{ IFLA_BRPORT_MCAST_EHT_HOSTS_LIMIT, "eht_hosts_limit" },
	{ IFLA_BRPORT_LOCKED, "locked" },
	{ BRPORT_MAB, "mab" },
	{ BRPORT_MCAST_MAX_GROUPS, "mcast_max_groups" },
	{ BRPORT_NEIGH_VLAN_SUPPRESS, "neigh_vlan_suppress" },
	{ BRPORT_BACKUP_NHID, "backup_nhid" },
	{}
};

/* Unless it was set, the cost follows the link's speed, and so waits for that. */
static const struct option bridge_cost[] = { { IFLA_BRPORT_COST, "cost" }, {} };

static const struct option bond_options[] = { { IFLA_BOND_SLAVE_QUEUE_ID, "queue_id" },
					      { IFLA_BOND_SLAVE_PRIO, "prio" },
					      {} };

static void add_options(struct qc_reading *reading, const struct nlmsghdr *link, const char *kind,
			const struct option *option)
{
	const struct nlattr *info = qc_link_attr(link, IFLA_LINKINFO);
	const struct nlattr *all = qc_attr_in(info, IFLA_INFO_SLAVE_DATA);
	struct nlattr *outer, *inner;
	union qc_message message;

	if (strcmp(qc_attr_text(qc_attr_in(info, IFLA_INFO_SLAVE_KIND)), kind) != 0)
		return;
	for (; option->name; option++) {
		if (!qc_attr_in(all, option->type))
			continue;
		qc_message_begin_link(&message, RTM_NEWLINK, reading->device->index);
		outer = mnl_attr_nest_start(&message.header, IFLA_LINKINFO);
		inner = mnl_attr_nest_start(&message.header, IFLA_INFO_SLAVE_DATA);
		qc_message_put(&message, qc_attr_in(all, option->type));
		mnl_attr_nest_end(&message.header, inner);
		mnl_attr_nest_end(&message.header, outer);
		qc_setting_add(reading, qc_message_setting(&message), "the %s option %s", kind,
			       option->name);
	}
}

static int parse_membership(const struct nlmsghdr *link, void *data)
{
	const struct nlattr *master = qc_link_attr(link, IFLA_MASTER);
	struct qc_reading *reading = data;
	union qc_message message;

	if (!master)
		return MNL_CB_OK;
	qc_message_begin_link(&message, RTM_SETLINK, reading->device->index);
	qc_message_put(&message, master);
	qc_setting_add(reading, qc_message_setting(&message), "the master");
	add_options(reading, link, "bridge", bridge_options);
	add_options(reading, link, "bond", bond_options);
	return MNL_CB_OK;
}

static int read_membership(struct qc_reading *reading)
{
	return qc_ask_link(reading, parse_membership);
}

const struct qc_setting_kind qc_membership = {
	.name = "membership",
	.reach = QC_REACH_ANY,
	.flags = QC_SHARED,
	.read = read_membership,
	.write = qc_replay,
};

static struct nlattr *begin_vlans(union qc_message *message, u16 type, unsigned int index)
{
	qc_message_begin_link(message, type, index)->ifi_family = AF_BRIDGE;
	return mnl_attr_nest_start(&message->header, IFLA_AF_SPEC);
}

/* A NIC with a switch of its own answers too, with flags that say so. */
static int parse_vlans(const struct nlmsghdr *link, void *data)
{
	const struct nlattr *list = qc_link_attr(link, IFLA_AF_SPEC), *attr;
	const struct ifinfomsg *info = mnl_nlmsg_get_payload(link);
	struct qc_reading *reading = data;
	union qc_message message;
	struct nlattr *nest;

	if (info->ifi_family != AF_BRIDGE || info->ifi_index != (int)reading->device->index ||
	    !qc_link_attr(link, IFLA_PROTINFO) || qc_attr_in(list, IFLA_BRIDGE_FLAGS))
		return MNL_CB_OK;
	nest = begin_vlans(&message, RTM_SETLINK, reading->device->index);
	if (list)
		mnl_attr_for_each_nested(attr, list)
			qc_message_put(&message, attr);
	mnl_attr_nest_end(&message.header, nest);
	qc_setting_add(reading, qc_message_setting(&message), "the bridge VLANs");
	return MNL_CB_OK;
}

static int read_vlans(struct qc_reading *reading)
{
	union qc_rtnl_request request;
	struct ifinfomsg *info = qc_rtnl_begin(&request, RTM_GETLINK, NLM_F_DUMP, sizeof(*info));

	info->ifi_family = AF_BRIDGE;
	mnl_attr_put_u32(&request.header, IFLA_EXT_MASK, RTEXT_FILTER_BRVLAN_COMPRESSED);
	return qc_rtnl_talk(&request, parse_vlans, reading);
}

/* A new port is given the bridge's default VLAN, which it may not have had. */
static int write_vlans(const struct qc_device *device, const struct qc_port_setting *setting)
{
	const struct bridge_vlan_info all[] = {
		{ BRIDGE_VLAN_INFO_RANGE_BEGIN, 1 },
		{ BRIDGE_VLAN_INFO_RANGE_END, MAX_VLAN },
	};
	union qc_message message;
	struct nlattr *nest = begin_vlans(&message, RTM_DELLINK, device->index);
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(all); i++)
		mnl_attr_put(&message.header, IFLA_BRIDGE_VLAN_INFO, sizeof(all[i]), &all[i]);
	mnl_attr_nest_end(&message.header, nest);
	return qc_message_send(&message) ?: qc_replay(device, setting);
}

const struct qc_setting_kind qc_bridge_vlans = {
	.name = "bridge VLANs",
	.reach = QC_REACH_ANY,
	.flags = QC_SHARED,
	.read = read_vlans,
	.write = write_vlans,
};

/* As by "ip maddress add". The other multicast addresses belong to sockets. */
static bool was_added_by_hand(const struct qc_device *device, const u8 *mac)
{
	FILE *file = fopen("/proc/thread-self/net/dev_mcast", "re");
	const char *wanted = QC_PATH("%02x%02x%02x%02x%02x%02x", mac[0], mac[1], mac[2], mac[3],
				     mac[4], mac[5]);
	char line[256], name[32], by_hand[16], address[80];
	bool found = false;

	while (file && !found && fgets(line, sizeof(line), file))
		found = sscanf(line, "%*s %31s %*s %15s %79s", name, by_hand, address) == 3 &&
			!strcmp(name, device->name) && *by_hand != '0' && !strcmp(address, wanted);
	if (file)
		fclose(file);
	return found;
}

static int parse_fdb(const struct nlmsghdr *reply, void *data)
{
	struct ndmsg entry = *(struct ndmsg *)mnl_nlmsg_get_payload(reply);
	const struct nlattr *mac = qc_attr_find(reply, sizeof(entry), NDA_LLADDR);
	struct qc_reading *reading = data;
	union qc_message message;
	struct qc_port_setting setting;
	const u8 *bytes;

	if (entry.ndm_ifindex != (int)reading->device->index || !mac ||
	    mnl_attr_get_payload_len(mac) != ETH_ALEN ||
	    !(entry.ndm_state & (NUD_PERMANENT | NUD_NOARP)))
		return MNL_CB_OK;
	bytes = mnl_attr_get_payload(mac);
	if (qc_attr_find(reply, sizeof(entry), NDA_MASTER))
		entry.ndm_flags = (entry.ndm_flags & NTF_STICKY) | NTF_MASTER;
	else if (bytes[0] & 1 && !was_added_by_hand(reading->device, bytes))
		return MNL_CB_OK;
	qc_message_begin(&message, RTM_NEWNEIGH, NLM_F_CREATE, &entry, sizeof(entry));
	qc_message_copy(&message, reply, sizeof(entry), QC_ATTR(NDA_LLADDR) | QC_ATTR(NDA_VLAN));
	setting = qc_message_setting(&message);
	setting.by_value = true;
	qc_setting_add(reading, setting, "the fdb entry %s",
		       ether_ntoa((const struct ether_addr *)bytes));
	return MNL_CB_OK;
}

static void add_group(struct qc_reading *reading, const struct nlmsghdr *reply,
		      const struct nlattr *info)
{
	struct br_port_msg bridge = *(struct br_port_msg *)mnl_nlmsg_get_payload(reply);
	struct br_mdb_entry entry;
	union qc_message message;
	struct qc_port_setting setting;

	memcpy(&entry, mnl_attr_get_payload(info), sizeof(entry));
	if (entry.ifindex != reading->device->index || entry.state != MDB_PERMANENT)
		return;
	entry.flags = 0;
	bridge.family = AF_BRIDGE;
	qc_message_begin(&message, RTM_NEWMDB, NLM_F_CREATE, &bridge, sizeof(bridge));
	mnl_attr_put(&message.header, MDBA_SET_ENTRY, sizeof(entry), &entry);
	setting = qc_message_setting(&message);
	setting.by_value = true;
	qc_setting_add(reading, setting, "an mdb entry");
}

static int parse_mdb(const struct nlmsghdr *reply, void *reading)
{
	const struct nlattr *groups = qc_attr_find(reply, sizeof(struct br_port_msg), MDBA_MDB);
	const struct nlattr *group, *info;

	if (groups)
		mnl_attr_for_each_nested(group, groups)
			mnl_attr_for_each_nested(info, group)
				add_group(reading, reply, info);
	return MNL_CB_OK;
}

static int parse_cost(const struct nlmsghdr *link, void *reading)
{
	add_options(reading, link, "bridge", bridge_cost);
	return MNL_CB_OK;
}

static int read_entries(struct qc_reading *reading)
{
	struct ifinfomsg port = { .ifi_family = AF_BRIDGE,
				  .ifi_index = (int)reading->device->index };
	struct br_port_msg bridges = { .family = AF_BRIDGE };

	if (qc_ask_link(reading, parse_cost) ||
	    qc_dump(RTM_GETNEIGH, &port, sizeof(port), parse_fdb, reading))
		return -1;
	return qc_dump(RTM_GETMDB, &bridges, sizeof(bridges), parse_mdb, reading);
}

const struct qc_setting_kind qc_bridge_entries = {
	.name = "bridge entries",
	.reach = QC_REACH_ANY,
	.flags = QC_NEEDS_CARRIER | QC_LAST | QC_SHARED,
	.read = read_entries,
	.write = qc_replay,
};
