// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "control/attached.h"
#include "control/port/replay.h"
#include "sys/module.h"

#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>

/* Newer than some headers that we build with. */
enum {
	TCX_INGRESS = 46,
	TCX_EGRESS,
	HOOK_DEVS = 4,
	DEVICE_NAME = 1,
};

const char *qc_attached_xdp(const struct qc_device *device)
{
	struct qc_error ignored;
	struct qc_link link;

	return !qc_link_get(&link, device->name, &ignored) && link.has_xdp ? "an XDP program" :
									     NULL;
}

const char *qc_attached_tcx(const struct qc_device *device)
{
	int hook;

	for (hook = TCX_INGRESS; hook <= TCX_EGRESS; hook++) {
		u32 count = 0;

		if (!bpf_prog_query((int)device->index, hook, 0, NULL, NULL, &count) && count)
			return "a tcx program";
	}
	return NULL;
}

/* The numbers by which one kind of object is asked for, and gives its devices. */
struct hooked {
	u16 request;
	u16 name;
	u16 hook;
	u16 devices;
	const char *what;
};

struct hook_search {
	const char *interface;
	const struct hooked *object;
	const char *found;
};

static int parse_hooked(const struct nlmsghdr *reply, void *data)
{
	struct hook_search *search = data;
	const struct hooked *object = search->object;
	const struct nlattr *hook = qc_attr_find(reply, sizeof(struct nfgenmsg), object->hook);
	const struct nlattr *devices = qc_attr_in(hook, object->devices), *device;
	bool named = object->request == NFT_MSG_GETCHAIN &&
		     !strcmp(qc_attr_text(qc_attr_in(hook, NFTA_HOOK_DEV)), search->interface);

	if (devices)
		mnl_attr_for_each_nested(device, devices)
			named |= mnl_attr_get_type(device) == DEVICE_NAME &&
				 !strcmp(qc_attr_text(device), search->interface);
	if (named)
		search->found = qc_intern("the nftables %s %s", object->what,
					  qc_attr_text(qc_attr_find(reply, sizeof(struct nfgenmsg),
								    object->name)));
	return MNL_CB_OK;
}

const char *qc_attached_nftables(const struct qc_device *device)
{
	static const struct hooked objects[] = {
		{ NFT_MSG_GETCHAIN, NFTA_CHAIN_NAME, NFTA_CHAIN_HOOK, HOOK_DEVS, "chain" },
		{ NFT_MSG_GETFLOWTABLE, NFTA_FLOWTABLE_NAME, NFTA_FLOWTABLE_HOOK,
		  NFTA_FLOWTABLE_HOOK_DEVS, "flowtable" },
	};
	struct hook_search search = { .interface = device->name };
	union qc_rtnl_request request;
	size_t i;

	if (!qc_module_needs_no_loading("nf_tables"))
		return NULL;
	for (i = 0; i < QC_ARRAY_SIZE(objects); i++) {
		search.object = &objects[i];
		qc_rtnl_begin(&request, NFNL_SUBSYS_NFTABLES << 8 | objects[i].request, NLM_F_DUMP,
			      sizeof(struct nfgenmsg));
		if (qc_netlink_talk(NETLINK_NETFILTER, &request, parse_hooked, &search) &&
		    errno == EINTR)
			return "nftables chains that changed as they were listed";
	}
	return search.found;
}

/* A line has "SOCKET USERS TYPE PROTOCOL INDEX", and more. */
static const char *match_socket(char *line, void *index)
{
	char bound[16];

	if (sscanf(line, "%*s %*s %*s %*s %15s", bound) == 1 && !strcmp(bound, index))
		return "a packet socket";
	return NULL;
}

const char *qc_attached_socket(const struct qc_device *device)
{
	return qc_file_find("/proc/thread-self/net/packet", match_socket,
			    QC_PATH("%u", device->index));
}

struct group_search {
	unsigned int index;
	bool *is_ours;
};

/* A device's line starts with its index, and its groups' lines with a tab. */
static const char *match_ipv4_group(char *line, void *data)
{
	const struct group_search *search = data;
	struct in_addr group = { strtoul(line, NULL, 16) };

	if (*line != '\t')
		*search->is_ours = strtoul(line, NULL, 10) == search->index;
	else if (*search->is_ours && ntohl(group.s_addr) > INADDR_MAX_LOCAL_GROUP)
		return qc_intern("a program's membership of %s", inet_ntoa(group));
	return NULL;
}

/* A router joins ff05::2 by itself. */
static const char *match_ipv6_group(char *line, void *index)
{
	char device[16], group[40];

	if (sscanf(line, "%15s %*s %39s", device, group) != 2 || strcmp(device, index) != 0 ||
	    group[3] <= '2' || !strcmp(group, "ff050000000000000000000000000002"))
		return NULL;
	return "a program's membership of an IPv6 group";
}

/* Groups of the link alone are left out: those who join them watch for new links. */
const char *qc_attached_group(const struct qc_device *device)
{
	struct group_search search = { device->index, &(bool){ false } };
	const char *group = qc_file_find("/proc/thread-self/net/igmp", match_ipv4_group, &search);

	if (group)
		return group;
	return qc_file_find("/proc/thread-self/net/igmp6", match_ipv6_group,
			    QC_PATH("%u", device->index));
}
