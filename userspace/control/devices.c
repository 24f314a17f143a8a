// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "control/devices.h"
#include "control/netdev.h"
#include "sys/netns.h"
#include "control/port/replay.h"

#include <linux/if_vlan.h>
#include <linux/net_namespace.h>

#define NO_ID NETNSA_NSID_NOT_ASSIGNED

/* These hold no state but their options. A macvtap is some program's descriptor. */
static const char *const remade[] = { "vlan", "macvlan", "ipvlan" };

/* These only note the index of the device that they send through. */
static const char *const tunnels[] = { "gre",  "gretap", "erspan", "ipip",	"sit",	    "vti",
				       "vti6", "ip6tnl", "ip6gre", "ip6gretap", "ip6erspan" };

/* The link of these is a peer, and no lower device. */
static const char *const pairs[] = { "veth", "netkit", "vxcan" };

#define IS_AMONG(names, name) (qc_name_index(names, QC_ARRAY_SIZE(names), name) >= 0)

enum qc_fate qc_device_fate(const json_t *entry)
{
	return qc_json_int(entry, "fate");
}

void qc_device_name(char name[IFNAMSIZ], const json_t *entry)
{
	name[qc_json_get_bytes(json_object_get(entry, "name"), name, IFNAMSIZ - 1)] = '\0';
}

static void admit(json_t *devices, json_t *entry, enum qc_fate fate)
{
	bool ours = (u64)qc_json_int(entry, "namespace") == qc_netns_current();
	char name[IFNAMSIZ];

	qc_device_name(name, entry);
	qc_json_put(entry, "label",
		    json_string(qc_intern("%s%s", name, ours ? "" : " in another namespace")));
	qc_json_put(entry, "fate", json_integer(fate));
	qc_json_append(devices, json_incref(entry));
}

/* vlan dumps a mask of all ones, and refuses one with flags that it does not know. */
static void trim_mask(const struct nlattr *attr)
{
	struct ifla_vlan_flags *flags = mnl_attr_get_payload(attr);

	flags->mask = flags->flags | VLAN_FLAG_REORDER_HDR;
}

/* macvlan refuses the numbers that it works out, and must be told to take a list. */
static void put_options(union qc_message *message, const char *kind, const struct nlattr *options)
{
	struct nlattr *nest = mnl_attr_nest_start(&message->header, IFLA_INFO_DATA);
	bool macvlan = !strcmp(kind, "macvlan");
	const struct nlattr *attr;

	if (!strcmp(kind, "vlan"))
		trim_mask(qc_attr_in(options, IFLA_VLAN_FLAGS));
	mnl_attr_for_each_nested(attr, options)
		if (!macvlan || (mnl_attr_get_type(attr) != IFLA_MACVLAN_BC_QUEUE_LEN_USED &&
				 mnl_attr_get_type(attr) != IFLA_MACVLAN_MACADDR_COUNT))
			qc_message_put(message, attr);
	if (macvlan && qc_attr_in(options, IFLA_MACVLAN_MACADDR_DATA))
		mnl_attr_put_u32(&message->header, IFLA_MACVLAN_MACADDR_MODE, MACVLAN_MACADDR_SET);
	mnl_attr_nest_end(&message->header, nest);
}

/* Without its address, so that a VLAN goes on following the port's. */
static json_t *making(const struct nlmsghdr *link, const char *kind)
{
	union qc_message message;
	struct nlattr *nest;

	qc_message_begin_link(&message, RTM_NEWLINK, 0);
	message.header.nlmsg_flags |= NLM_F_CREATE | NLM_F_EXCL;
	qc_message_copy(&message, link, sizeof(struct ifinfomsg),
			QC_ATTR(IFLA_LINK) | QC_ATTR(IFLA_NUM_RX_QUEUES) |
				QC_ATTR(IFLA_NUM_TX_QUEUES));
	nest = mnl_attr_nest_start(&message.header, IFLA_LINKINFO);
	mnl_attr_put_strz(&message.header, IFLA_INFO_KIND, kind);
	put_options(&message, kind, qc_attr_in(qc_link_attr(link, IFLA_LINKINFO), IFLA_INFO_DATA));
	mnl_attr_nest_end(&message.header, nest);
	return qc_json_bytes(&message, message.header.nlmsg_len);
}

static u32 lower_of(const struct nlmsghdr *link, const char *kind)
{
	const struct nlattr *info = qc_link_attr(link, IFLA_LINKINFO);

	if (!strcmp(kind, "vxlan"))
		return qc_attr_u32(qc_attr_in(qc_attr_in(info, IFLA_INFO_DATA), IFLA_VXLAN_LINK));
	return IS_AMONG(pairs, kind) ? 0 : qc_attr_u32(qc_link_attr(link, IFLA_LINK));
}

static int parse_link(const struct nlmsghdr *link, void *all)
{
	const struct ifinfomsg *info = mnl_nlmsg_get_payload(link);
	const struct nlattr *lower_id = qc_link_attr(link, IFLA_LINK_NETNSID);
	const char *name = qc_attr_text(qc_link_attr(link, IFLA_IFNAME));
	const char *kind =
		qc_attr_text(qc_attr_in(qc_link_attr(link, IFLA_LINKINFO), IFLA_INFO_KIND));
	json_t *entry = json_pack("{sI si so ss sb sI si sI}", "namespace",
				  (json_int_t)qc_netns_current(), "index", info->ifi_index, "name",
				  qc_json_bytes(name, strlen(name)), "kind", kind, "running",
				  !!(info->ifi_flags & IFF_RUNNING), "lower",
				  (json_int_t)lower_of(link, kind), "lower_id",
				  lower_id ? (int)qc_attr_u32(lower_id) : NO_ID, "master",
				  (json_int_t)qc_attr_u32(qc_link_attr(link, IFLA_MASTER)));

	if (IS_AMONG(remade, kind))
		qc_json_put(entry, "make", making(link, kind));
	qc_json_append(all, entry);
	return MNL_CB_OK;
}

/* Containers come and go, and that breaks a dump off. */
static int list_links(void *all)
{
	size_t before = json_array_size(all);
	struct ifinfomsg any = {};
	unsigned int tries = 5;

	while (qc_dump(RTM_GETLINK, &any, sizeof(any), parse_link, all)) {
		if (errno != EINTR || !--tries)
			return -1;
		while (json_array_size(all) > before)
			json_array_remove(all, before);
	}
	return 0;
}

static json_t *list_all_links(void)
{
	json_t *namespaces = qc_netns_list(), *all = json_array(), *cookie;
	size_t i;

	json_array_foreach(namespaces, i, cookie)
		if (qc_netns_run(json_integer_value(cookie), list_links, all) && errno != ESRCH) {
			json_decref(all);
			all = NULL;
			break;
		}
	json_decref(namespaces);
	return all;
}

static int parse_id(const struct nlmsghdr *reply, void *id)
{
	*(int *)id = (int)qc_attr_u32(qc_attr_find(reply, sizeof(struct rtgenmsg), NETNSA_NSID));
	return MNL_CB_OK;
}

/* Each namespace has its own numbers for the others. */
static int ask_id(void *fd)
{
	union qc_rtnl_request request;
	int id = NO_ID;

	qc_rtnl_begin(&request, RTM_GETNSID, 0, sizeof(struct rtgenmsg));
	mnl_attr_put_u32(&request.header, NETNSA_FD, *(int *)fd);
	qc_rtnl_talk(&request, parse_id, &id);
	return id;
}

static bool same_namespace(const json_t *a, const json_t *b)
{
	return qc_json_int(a, "namespace") == qc_json_int(b, "namespace");
}

static bool is_made_on(const json_t *upper, const json_t *lower)
{
	int fd, id;

	if (qc_json_int(upper, "lower") != qc_json_int(lower, "index"))
		return false;
	if (qc_json_int(upper, "lower_id") == NO_ID)
		return same_namespace(upper, lower);
	fd = qc_netns_open(qc_json_int(lower, "namespace"));
	if (fd < 0)
		return false;
	id = qc_netns_run(qc_json_int(upper, "namespace"), ask_id, &fd);
	close(fd);
	return id == qc_json_int(upper, "lower_id");
}

static bool is_master_of(const json_t *upper, const json_t *lower)
{
	return same_namespace(upper, lower) &&
	       qc_json_int(lower, "master") == qc_json_int(upper, "index");
}

static enum qc_fate fate_on(const json_t *upper, const json_t *lower)
{
	if (qc_device_fate(lower) == QC_SURVIVES || IS_AMONG(tunnels, qc_json_text(upper, "kind")))
		return QC_SURVIVES;
	return json_object_get(upper, "make") ? qc_device_fate(lower) : QC_DESTROYED;
}

/* One that has a fate is among the @devices already. */
static void add_uppers(json_t *devices, json_t *all, json_t *lower)
{
	json_t *entry;
	size_t i;

	json_array_foreach(all, i, entry) {
		bool is_master = is_master_of(entry, lower);

		if (is_master_of(lower, entry))
			qc_json_put(lower, "has_lower", json_true());
		if (json_object_get(entry, "fate") || (!is_master && !is_made_on(entry, lower)))
			continue;
		qc_json_put(entry, "lower_namespace",
			    json_integer(qc_json_int(lower, "namespace")));
		admit(devices, entry, is_master ? QC_SURVIVES : fate_on(entry, lower));
	}
}

json_t *qc_devices_find(const struct qc_link *port)
{
	json_t *all = list_all_links(), *devices = json_array(), *entry;
	size_t i;

	json_array_foreach(all, i, entry) {
		if (qc_json_int(entry, "index") != port->index ||
		    (u64)qc_json_int(entry, "namespace") != qc_netns_current())
			continue;
		qc_json_put(entry, "has_lower", json_boolean(qc_json_int(entry, "lower")));
		json_object_del(entry, "make");
		admit(devices, entry, QC_REMADE);
		break;
	}
	for (i = 0; i < json_array_size(devices); i++)
		add_uppers(devices, all, json_array_get(devices, i));
	if (all)
		errno = ENODEV;
	json_decref(all);
	if (json_array_size(devices))
		return devices;
	json_decref(devices);
	return NULL;
}

struct run {
	struct qc_device *device;
	int (*work)(void *data);
	void *data;
};

static int find_and_run(void *data)
{
	struct run *run = data;
	struct qc_device *device = run->device;
	struct qc_error ignored;
	struct qc_link link;

	if (!if_indextoname(device->index, device->name) ||
	    qc_link_get(&link, device->name, &ignored)) {
		errno = ENODEV;
		return -1;
	}
	device->is_up = link.flags & IFF_UP;
	return run->work(run->data);
}

int qc_device_run(const json_t *entry, struct qc_device *device, int (*work)(void *data),
		  void *data)
{
	struct run run = { device, work, data };
	u64 namespace = qc_json_int(entry, "namespace");
	int ret;

	qc_device_name(device->saved_name, entry);
	device->index = qc_json_int(entry, "index");
	device->in_sysfs = namespace == qc_netns_current();
	device->survives = qc_device_fate(entry) == QC_SURVIVES;
	ret = qc_netns_run(namespace, find_and_run, &run);
	if (ret < 0 && errno == ESRCH)
		errno = ENODEV;
	return ret;
}

int qc_device_make(const json_t *entry)
{
	union qc_message message = {};
	char name[IFNAMSIZ];

	qc_device_name(name, entry);
	qc_json_get_bytes(json_object_get(entry, "make"), &message, QC_NETLINK_MAX);
	return qc_netdev_pass_through(&message.header, qc_json_int(entry, "lower_namespace"),
				      qc_json_int(entry, "namespace"), name,
				      qc_json_int(entry, "index"));
}
