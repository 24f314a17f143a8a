// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "sys/ethtool_groups.h"
#include "sys/link.h"

#include <linux/ethtool_netlink.h>
#include <linux/genetlink.h>

#define MAC(id, name)                                                                \
	{                                                                            \
		ETHTOOL_STATS_ETH_MAC, ETHTOOL_A_STATS_ETH_MAC_##id, "eth-mac-" name \
	}
#define RMON(id, name)                                                      \
	{                                                                   \
		ETHTOOL_STATS_RMON, ETHTOOL_A_STATS_RMON_##id, "rmon-" name \
	}

static const struct {
	u32 group;
	u16 id;
	const char *name;
} wanted[] = {
	MAC(6_FCS_ERR, "FrameCheckSequenceErrors"), MAC(7_ALIGN_ERR, "AlignmentErrors"),
	MAC(23_IR_LEN_ERR, "InRangeLengthErrors"),  MAC(24_OOR_LEN, "OutOfRangeLengthField"),
	MAC(25_TOO_LONG_ERR, "FrameTooLongErrors"), RMON(UNDERSIZE, "etherStatsUndersizePkts"),
	RMON(OVERSIZE, "etherStatsOversizePkts"),   RMON(FRAG, "etherStatsFragments"),
	RMON(JABBER, "etherStatsJabbers"),
};

struct reply {
	struct qc_stats *stats;
	u32 group;
	bool no_memory;
};

static int parse_counter(const struct nlattr *attr, void *data)
{
	struct reply *reply = data;

	for (size_t i = 0; i < QC_ARRAY_SIZE(wanted); i++)
		if (wanted[i].group == reply->group && wanted[i].id == mnl_attr_get_type(attr) &&
		    !qc_stats_add(reply->stats, wanted[i].name, mnl_attr_get_u64(attr)))
			reply->no_memory = true;
	return MNL_CB_OK;
}

/* A group's number comes before its counters, each of which has a nest of its own. */
static int parse_group(const struct nlattr *attr, void *data)
{
	struct reply *reply = data;

	if (mnl_attr_get_type(attr) == ETHTOOL_A_STATS_GRP_ID)
		reply->group = mnl_attr_get_u32(attr);
	else if (mnl_attr_get_type(attr) == ETHTOOL_A_STATS_GRP_STAT)
		mnl_attr_parse_nested(attr, parse_counter, reply);
	return MNL_CB_OK;
}

static int parse_reply(const struct nlmsghdr *header, void *reply)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, header, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == ETHTOOL_A_STATS_GRP)
			mnl_attr_parse_nested(attr, parse_group, reply);
	return MNL_CB_OK;
}

static void put_request(struct nlmsghdr *header, unsigned int ifindex)
{
	struct nlattr *nest = mnl_attr_nest_start(header, ETHTOOL_A_STATS_HEADER);

	mnl_attr_put_u32(header, ETHTOOL_A_HEADER_DEV_INDEX, ifindex);
	mnl_attr_nest_end(header, nest);
	nest = mnl_attr_nest_start(header, ETHTOOL_A_STATS_GROUPS);
	mnl_attr_put(header, ETHTOOL_A_BITSET_NOMASK, 0, "");
	mnl_attr_put_u32(header, ETHTOOL_A_BITSET_SIZE, ETHTOOL_STATS_RMON + 1);
	mnl_attr_put_u32(header, ETHTOOL_A_BITSET_VALUE,
			 1 << ETHTOOL_STATS_ETH_MAC | 1 << ETHTOOL_STATS_RMON);
	mnl_attr_nest_end(header, nest);
}

int qc_ethtool_groups(struct qc_stats *stats, unsigned int ifindex)
{
	static struct qc_value family;
	struct reply reply = { .stats = stats };
	union qc_rtnl_request request;

	/* A miss runs modprobe, so it is asked for only once. */
	if (!family.measured)
		family = qc_value(qc_genl_family(ETHTOOL_GENL_NAME));
	if (!family.n)
		return 0;
	qc_genl_begin(&request, family.n, 0, ETHTOOL_MSG_STATS_GET);
	put_request(&request.header, ifindex);
	qc_netlink_talk(NETLINK_GENERIC, &request, parse_reply, &reply);
	return reply.no_memory ? -1 : 0;
}
