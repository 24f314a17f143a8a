// SPDX-License-Identifier: GPL-2.0
/*
 * The routes that go with a device: those through it, in any table, and those
 * that have one of its addresses as their source. Nexthop objects and their routes
 * go as soon as the carrier does, and so with any reset.
 */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "base/wait.h"
#include "control/port/kinds.h"
#include "control/port/replay.h"

#include <linux/nexthop.h>

/* An IPv6 address is no source until duplicate address detection has passed it. */
#define DAD_LIMIT (4 * QC_SEC)

#define route_attr(message, type) qc_attr_find(message, sizeof(struct rtmsg), type)
#define nexthop_attr(message, type) qc_attr_find(message, sizeof(struct nhmsg), type)

/* What the dump spells out beside a nexthop object's number. */
#define PATH_ATTRS                                                                             \
	(QC_ATTR(RTA_OIF) | QC_ATTR(RTA_GATEWAY) | QC_ATTR(RTA_VIA) | QC_ATTR(RTA_MULTIPATH) | \
	 QC_ATTR(RTA_ENCAP) | QC_ATTR(RTA_ENCAP_TYPE) | QC_ATTR(RTA_FLOW))

struct belongings {
	struct qc_map *nexthops; /* their ids */
	json_t *addresses;
};

/* A routing daemon withdraws and adds its own as the link comes and goes. */
static bool is_a_daemons(u8 protocol)
{
	static const u8 daemons[] = {
		RTPROT_GATED,	   RTPROT_MRT,	 RTPROT_ZEBRA, RTPROT_BIRD, RTPROT_XORP,
		RTPROT_KEEPALIVED, RTPROT_BABEL, RTPROT_OPENR, RTPROT_BGP,  RTPROT_ISIS,
		RTPROT_OSPF,	   RTPROT_RIP,	 RTPROT_EIGRP,
	};

	return memchr(daemons, protocol, sizeof(daemons));
}

static bool has_nexthop(const struct belongings *own, u32 id)
{
	return qc_map_get(own->nexthops, &id, sizeof(id)) >= 0;
}

static bool has_member(const struct nlattr *group, const struct belongings *own)
{
	const struct nexthop_grp *member = mnl_attr_get_payload(group);
	size_t count = mnl_attr_get_payload_len(group) / sizeof(*member);

	while (count--)
		if (has_nexthop(own, member[count].id))
			return true;
	return false;
}

static int parse_nexthop(const struct nlmsghdr *reply, void *data)
{
	struct nhmsg info = *(struct nhmsg *)mnl_nlmsg_get_payload(reply);
	const struct nlattr *group = nexthop_attr(reply, NHA_GROUP);
	u32 id = qc_attr_u32(nexthop_attr(reply, NHA_ID));
	struct qc_reading *reading = data;
	const struct belongings *own = reading->context;
	const struct nlattr *buckets = nexthop_attr(reply, NHA_RES_GROUP), *attr;
	union qc_message message;
	struct nlattr *nest;

	if (group ? !has_member(group, own) :
		    qc_attr_u32(nexthop_attr(reply, NHA_OIF)) != reading->device->index)
		return MNL_CB_OK;
	if (is_a_daemons(info.nh_protocol))
		return MNL_CB_OK;
	if (qc_map_set(own->nexthops, &id, sizeof(id), 0)) {
		errno = ENOMEM;
		return MNL_CB_ERROR;
	}
	info.nh_scope = 0;
	info.nh_flags &= RTNH_F_ONLINK;
	qc_message_begin(&message, RTM_NEWNEXTHOP, NLM_F_CREATE | NLM_F_REPLACE, &info,
			 sizeof(info));
	qc_message_copy(&message, reply, sizeof(info), QC_ATTR(NHA_RES_GROUP) - 1);
	if (buckets) {
		nest = mnl_attr_nest_start(&message.header, NHA_RES_GROUP);
		mnl_attr_for_each_nested(attr, buckets)
			if (mnl_attr_get_type(attr) != NHA_RES_GROUP_PAD &&
			    mnl_attr_get_type(attr) != NHA_RES_GROUP_UNBALANCED_TIME)
				qc_message_put(&message, attr);
		mnl_attr_nest_end(&message.header, nest);
	}
	qc_setting_add(reading, qc_message_setting(&message), "the nexthop %u", id);
	return MNL_CB_OK;
}

/* Clears what the kernel says of each path's state, and looks for @index. */
static bool clean_paths(struct nlattr *paths, unsigned int index)
{
	struct rtnexthop *path = mnl_attr_get_payload(paths);
	int left = mnl_attr_get_payload_len(paths);
	bool found = false;

	while (left >= (int)sizeof(*path) && RTNH_OK(path, left)) {
		found |= path->rtnh_ifindex == (int)index;
		path->rtnh_flags &= RTNH_F_ONLINK;
		left -= RTNH_ALIGN(path->rtnh_len);
		path = RTNH_NEXT(path);
	}
	return found;
}

static bool has_our_source(const struct qc_reading *reading, const struct nlmsghdr *reply)
{
	const struct belongings *own = reading->context;

	return json_object_get(own->addresses, QC_ADDRESS(route_attr(reply, RTA_PREFSRC)));
}

static bool goes_with_device(const struct qc_reading *reading, const struct nlmsghdr *reply)
{
	struct nlattr *paths = route_attr(reply, RTA_MULTIPATH);
	const struct nlattr *id = route_attr(reply, RTA_NH_ID);
	const struct belongings *own = reading->context;
	unsigned int index = reading->device->index;
	bool through = paths ? clean_paths(paths, index) :
			       qc_attr_u32(route_attr(reply, RTA_OIF)) == index;

	if (id)
		return has_nexthop(own, qc_attr_u32(id));
	return reading->device->reach >= QC_REACH_DOWN &&
	       (through || has_our_source(reading, reply));
}

/* In seconds, or 0 for never. */
static u32 expiry(const struct nlmsghdr *reply)
{
	const struct nlattr *attr = route_attr(reply, RTA_CACHEINFO);
	const struct rta_cacheinfo *info = attr ? mnl_attr_get_payload(attr) : NULL;

	return info && info->rta_expires > 0 ? info->rta_expires / sysconf(_SC_CLK_TCK) + 1 : 0;
}

/* The kernel makes these from the addresses, or learns them again. */
static bool comes_back_by_itself(const struct nlmsghdr *reply)
{
	const struct rtmsg *info = mnl_nlmsg_get_payload(reply);

	if (info->rtm_protocol == RTPROT_KERNEL)
		return info->rtm_type != RTN_UNICAST || expiry(reply);
	return info->rtm_flags & RTM_F_CLONED || is_a_daemons(info->rtm_protocol) ||
	       (info->rtm_protocol == RTPROT_RA && expiry(reply));
}

/* All of the request but its paths. */
static void begin_route(union qc_message *message, const struct nlmsghdr *reply, u8 flags)
{
	struct rtmsg info = *(struct rtmsg *)mnl_nlmsg_get_payload(reply);

	info.rtm_flags = flags & RTNH_F_ONLINK;
	qc_message_begin(message, RTM_NEWROUTE, NLM_F_CREATE | NLM_F_APPEND, &info, sizeof(info));
	qc_message_copy(message, reply, sizeof(info),
			~(PATH_ATTRS | QC_ATTR(RTA_CACHEINFO) | QC_ATTR(RTA_PAD) |
			  QC_ATTR(RTA_EXPIRES)));
}

static void add_route(struct qc_reading *reading, const struct nlmsghdr *reply,
		      union qc_message *value, union qc_message *request)
{
	const struct rtmsg *info = mnl_nlmsg_get_payload(reply);
	struct qc_port_setting setting = qc_message_setting(value);

	if (expiry(reply))
		mnl_attr_put_u32(&request->header, RTA_EXPIRES, expiry(reply));
	setting.request = request;
	setting.request_size = request->header.nlmsg_len;
	setting.by_value = true;
	/* Those of the kernel and of DHCP last as long as a lease does. */
	setting.optional = expiry(reply) || info->rtm_protocol == RTPROT_KERNEL ||
			   info->rtm_protocol == RTPROT_DHCP;
	qc_setting_add(reading, setting, "the route to %s/%u",
		       QC_ADDRESS(route_attr(reply, RTA_DST)), info->rtm_dst_len);
}

static void add_whole(struct qc_reading *reading, const struct nlmsghdr *reply)
{
	const struct rtmsg *info = mnl_nlmsg_get_payload(reply);
	bool has_object = route_attr(reply, RTA_NH_ID);
	union qc_message value, request;

	begin_route(&value, reply, has_object ? 0 : info->rtm_flags);
	if (!has_object) {
		qc_message_put(&value, route_attr(reply, RTA_OIF));
		qc_message_copy(&value, reply, sizeof(*info), PATH_ATTRS & ~QC_ATTR(RTA_OIF));
	}
	request = value;
	add_route(reading, reply, &value, &request);
}

/* Its value is the one that it would have as a route by itself. */
static void add_path(struct qc_reading *reading, const struct nlmsghdr *reply,
		     const struct rtnexthop *path)
{
	union qc_message value, request;
	const struct nlattr *attr;

	begin_route(&value, reply, path->rtnh_flags);
	request = value;
	mnl_attr_put(&request.header, RTA_MULTIPATH, path->rtnh_len, path);
	mnl_attr_put_u32(&value.header, RTA_OIF, path->rtnh_ifindex);
	mnl_attr_for_each_payload((const void *)RTNH_DATA(path), path->rtnh_len - sizeof(*path))
		qc_message_put(&value, attr);
	add_route(reading, reply, &value, &request);
}

/* To IPv6, each path is a route of its own, which comes and goes by itself. */
static void add_paths(struct qc_reading *reading, const struct nlmsghdr *reply,
		      const struct nlattr *paths)
{
	const struct rtnexthop *path = mnl_attr_get_payload(paths);
	int left = mnl_attr_get_payload_len(paths);

	for (; left >= (int)sizeof(*path) && RTNH_OK(path, left);
	     left -= RTNH_ALIGN(path->rtnh_len), path = RTNH_NEXT(path))
		if (path->rtnh_ifindex == (int)reading->device->index ||
		    has_our_source(reading, reply))
			add_path(reading, reply, path);
}

static int parse_route(const struct nlmsghdr *reply, void *reading)
{
	const struct rtmsg *info = mnl_nlmsg_get_payload(reply);
	const struct nlattr *paths = route_attr(reply, RTA_MULTIPATH);

	if ((info->rtm_family != AF_INET && info->rtm_family != AF_INET6) ||
	    comes_back_by_itself(reply) || !goes_with_device(reading, reply))
		return MNL_CB_OK;
	if (info->rtm_family == AF_INET6 && paths && !route_attr(reply, RTA_NH_ID))
		add_paths(reading, reply, paths);
	else
		add_whole(reading, reply);
	return MNL_CB_OK;
}

/* A group may have a lower number than its members, and so takes a second dump. */
static int read_tables(struct qc_reading *reading, const struct belongings *own)
{
	struct nhmsg nexthops = {};
	struct rtmsg routes = {};

	if (qc_dump(RTM_GETNEXTHOP, &nexthops, sizeof(nexthops), parse_nexthop, reading))
		return -1;
	if (!own->nexthops->entries && reading->device->reach < QC_REACH_DOWN)
		return 0;
	if (qc_dump(RTM_GETNEXTHOP, &nexthops, sizeof(nexthops), parse_nexthop, reading))
		return -1;
	return qc_dump(RTM_GETROUTE, &routes, sizeof(routes), parse_route, reading);
}

static int read_routes(struct qc_reading *reading)
{
	struct qc_map nexthops = {};
	struct belongings own = { &nexthops, qc_addresses_list(reading->device) };
	struct qc_reading with_own = { reading->device, reading->settings, &own };
	int ret = own.addresses ? read_tables(&with_own, &own) : -1;

	json_decref(own.addresses);
	qc_map_free(&nexthops);
	return ret;
}

static bool is_taken_or_refused(void *request)
{
	errno = 0;
	return !qc_netlink_send(NETLINK_ROUTE, request, NULL, NULL) || errno != EINVAL;
}

/* To replace it could hit another device's route to the same place. */
static int delete_changed(const struct qc_port_setting *setting)
{
	union qc_message message;
	struct rtmsg *info =
		mnl_nlmsg_get_payload(memcpy(&message, setting->request, setting->request_size));

	message.header.nlmsg_type = RTM_DELROUTE;
	message.header.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK;
	info->rtm_protocol = RTPROT_UNSPEC;
	return qc_message_send(&message);
}

/* IPv6 keeps a route that has lost its source address. */
static int write_route(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct nlmsghdr *request = setting->request;
	const struct rtmsg *info = mnl_nlmsg_get_payload(request);
	bool ipv6 = request->nlmsg_type == RTM_NEWROUTE && info->rtm_family == AF_INET6;

	if (!qc_replay(device, setting))
		return 0;
	if (ipv6 && errno == EINVAL && route_attr(request, RTA_PREFSRC) &&
	    qc_poll_until(is_taken_or_refused, request, DAD_LIMIT) && !errno)
		return 0;
	if (!ipv6 || errno != EEXIST)
		return -1;
	return delete_changed(setting) ?: qc_replay(device, setting);
}

const struct qc_setting_kind qc_routes = {
	.name = "routes",
	.reach = QC_REACH_RESET,
	.flags = QC_NEEDS_CARRIER | QC_SHARED,
	.read = read_routes,
	.write = write_route,
};
