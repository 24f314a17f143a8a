// SPDX-License-Identifier: GPL-2.0
/*
 * Qdiscs, classes and filters. Not every kind takes back what it dumps, and a BPF
 * program cannot be named at all, so a rebind first tries them on a veth.
 */
#include <errno.h>

#include "base/file.h"
#include "control/port/kinds.h"
#include "control/port/replay.h"

#include <linux/pkt_cls.h>
#include <linux/pkt_sched.h>

#define tc_attr(message, type) qc_attr_find(message, sizeof(struct tcmsg), type)
#define tc_kind(message) qc_attr_text(tc_attr(message, TCA_KIND))
#define HANDLE(handle) QC_PATH("%x:%x", TC_H_MAJ(handle) >> 16, TC_H_MIN(handle))

#define INGRESS TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_INGRESS)
#define EGRESS TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_EGRESS)

/* The other qdiscs make their classes themselves. */
static const char *const given_classes[] = { "htb", "hfsc", "drr", "qfq" };

/* Where a classifier says whether it is in hardware, which it refuses to be told. */
static const struct {
	const char *kind;
	u16 flags;
} classifiers[] = {
	{ "flower", TCA_FLOWER_FLAGS },
	{ "matchall", TCA_MATCHALL_FLAGS },
	{ "u32", TCA_U32_FLAGS },
};

static int dump(u16 type, unsigned int index, u32 parent, mnl_cb_t callback, void *data)
{
	struct tcmsg wanted = { .tcm_ifindex = (int)index, .tcm_parent = parent };

	return qc_dump(type, &wanted, sizeof(wanted), callback, data);
}

static void clean_flags(const struct nlmsghdr *filter)
{
	struct nlattr *flags;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(classifiers); i++) {
		if (strcmp(tc_kind(filter), classifiers[i].kind) != 0)
			continue;
		flags = qc_attr_in(tc_attr(filter, TCA_OPTIONS), classifiers[i].flags);
		if (flags)
			*(u32 *)mnl_attr_get_payload(flags) &= ~(TCA_CLS_FLAGS_IN_HW |
								 TCA_CLS_FLAGS_NOT_IN_HW);
	}
}

/* Its options hold its actions' counters and ages, so its value is only its place. */
static int parse_filter(const struct nlmsghdr *reply, void *reading)
{
	const struct tcmsg *info = mnl_nlmsg_get_payload(reply);
	union qc_message value, request;
	struct qc_port_setting setting;

	if (!info->tcm_handle)
		return MNL_CB_OK;
	qc_message_begin(&value, RTM_NEWTFILTER, NLM_F_CREATE | NLM_F_EXCL, info, sizeof(*info));
	qc_message_copy(&value, reply, sizeof(*info), QC_ATTR(TCA_KIND) | QC_ATTR(TCA_CHAIN));
	request = value;
	qc_message_put(&request, tc_attr(reply, TCA_OPTIONS));
	clean_flags(&request.header);
	setting = qc_message_setting(&value);
	setting.request = &request;
	setting.request_size = request.header.nlmsg_len;
	setting.by_value = true;
	qc_setting_add(reading, setting, "the tc filter %s at pref %u", tc_kind(reply),
		       TC_H_MAJ(info->tcm_info) >> 16);
	return MNL_CB_OK;
}

/* A dump inside a dump has a socket of its own. */
static int read_filters(struct qc_reading *reading, u32 parent)
{
	if (dump(RTM_GETTFILTER, reading->device->index, parent, parse_filter, reading))
		return MNL_CB_ERROR;
	return MNL_CB_OK;
}

/* htb dumps its whole version, takes the major one, and dumps a count as well. */
static void clean_htb(const struct nlmsghdr *qdisc)
{
	struct nlattr *init = qc_attr_in(tc_attr(qdisc, TCA_OPTIONS), TCA_HTB_INIT);
	struct tc_htb_glob *options = mnl_attr_get_payload(init);

	options->version >>= 16;
	options->direct_pkts = 0;
}

static void add_node(struct qc_reading *reading, const struct nlmsghdr *reply, const char *what)
{
	struct tcmsg info = *(struct tcmsg *)mnl_nlmsg_get_payload(reply);
	union qc_message message;

	info.tcm_info = 0;
	qc_message_begin(&message, reply->nlmsg_type, NLM_F_CREATE | NLM_F_REPLACE, &info,
			 sizeof(info));
	qc_message_copy(&message, reply, sizeof(info),
			QC_ATTR(TCA_KIND) | QC_ATTR(TCA_OPTIONS) | QC_ATTR(TCA_STAB) |
				QC_ATTR(TCA_INGRESS_BLOCK) | QC_ATTR(TCA_EGRESS_BLOCK));
	if (reply->nlmsg_type == RTM_NEWQDISC && !strcmp(tc_kind(reply), "htb"))
		clean_htb(&message.header);
	qc_setting_add(reading, qc_message_setting(&message), "the %s %s %s", what, tc_kind(reply),
		       HANDLE(info.tcm_handle));
}

static int parse_class(const struct nlmsghdr *reply, void *reading)
{
	const struct tcmsg *info = mnl_nlmsg_get_payload(reply);

	if (qc_name_index(given_classes, QC_ARRAY_SIZE(given_classes), tc_kind(reply)) < 0 ||
	    !TC_H_MIN(info->tcm_handle))
		return MNL_CB_OK;
	add_node(reading, reply, "class");
	return read_filters(reading, info->tcm_handle);
}

/* A qdisc without a handle is the kernel's own choice. */
static int parse_qdisc(const struct nlmsghdr *reply, void *data)
{
	const struct tcmsg *info = mnl_nlmsg_get_payload(reply);
	struct qc_reading *reading = data;

	if (info->tcm_ifindex != (int)reading->device->index || !info->tcm_handle)
		return MNL_CB_OK;
	add_node(reading, reply, "qdisc");
	if (!strcmp(tc_kind(reply), "clsact")) {
		if (read_filters(reading, INGRESS) != MNL_CB_OK)
			return MNL_CB_ERROR;
		return read_filters(reading, EGRESS);
	}
	if (dump(RTM_GETTCLASS, reading->device->index, info->tcm_handle, parse_class, reading))
		return MNL_CB_ERROR;
	return read_filters(reading, info->tcm_handle);
}

static int read_all(struct qc_reading *reading)
{
	if (reading->device->survives)
		return 0;
	return dump(RTM_GETQDISC, 0, 0, parse_qdisc, reading);
}

const struct qc_setting_kind qc_traffic_control = {
	.name = "tc",
	.reach = QC_REACH_ANY,
	.flags = QC_SHARED,
	.read = read_all,
	.write = qc_replay,
};

static int read_ingress(struct qc_reading *reading)
{
	return read_filters(reading, INGRESS) == MNL_CB_OK ? 0 : -1;
}

/* Only to be read. */
const struct qc_setting_kind qc_ingress_filters = {
	.name = "tc filters",
	.read = read_ingress,
};

struct search {
	unsigned int index;
	const char *kind;
	const char *found;
};

static int find_kind(const struct nlmsghdr *reply, void *data)
{
	const struct tcmsg *info = mnl_nlmsg_get_payload(reply);
	struct search *search = data;

	if (info->tcm_ifindex == (int)search->index && !strcmp(tc_kind(reply), search->kind))
		search->found = search->kind;
	return MNL_CB_OK;
}

bool qc_tc_has_qdisc(const struct qc_device *device, const char *kind)
{
	struct search search = { .index = device->index, .kind = kind };

	dump(RTM_GETQDISC, 0, 0, find_kind, &search);
	return search.found;
}

static int find_other_default(const struct nlmsghdr *reply, void *data)
{
	static const char *const always[] = { "mq", "noqueue", "noop" };
	const struct tcmsg *info = mnl_nlmsg_get_payload(reply);
	struct search *search = data;

	if (info->tcm_ifindex == (int)search->index && !info->tcm_handle &&
	    strcmp(tc_kind(reply), search->kind) != 0 &&
	    qc_name_index(always, QC_ARRAY_SIZE(always), tc_kind(reply)) < 0)
		search->found = qc_intern("%s", tc_kind(reply));
	return MNL_CB_OK;
}

const char *qc_tc_outdated_default(const struct qc_device *device)
{
	char kind[IFNAMSIZ];
	struct search search = { .index = device->index, .kind = kind };

	if (!qc_file_read("/proc/sys/net/core/default_qdisc", kind, sizeof(kind)))
		dump(RTM_GETQDISC, 0, 0, find_other_default, &search);
	return search.found;
}
