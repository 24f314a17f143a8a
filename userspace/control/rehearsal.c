// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "sys/netns.h"
#include "control/port/kinds.h"
#include "control/port/replay.h"
#include "control/rehearsal.h"

#include <linux/veth.h>

struct rehearsal {
	const struct qc_device *device;
	json_t *settings;
	json_t *targets;
	u32 queues;
	u32 mtu;
	u32 length;
};

/* Its peer gets an index that no device has, so that all others are free. */
static int make_veth(const struct rehearsal *r, unsigned int index)
{
	struct ifinfomsg peer = { .ifi_index = INT32_MAX - (int)index };
	union qc_message message;
	struct nlmsghdr *header = &message.header;
	struct nlattr *info, *data;

	qc_message_begin_link(&message, RTM_NEWLINK, index);
	header->nlmsg_flags |= NLM_F_CREATE | NLM_F_EXCL;
	mnl_attr_put_u32(header, IFLA_NUM_TX_QUEUES, r->queues);
	mnl_attr_put_u32(header, IFLA_MTU, r->mtu);
	mnl_attr_put_u32(header, IFLA_TXQLEN, r->length);
	info = mnl_attr_nest_start(header, IFLA_LINKINFO);
	mnl_attr_put_strz(header, IFLA_INFO_KIND, "veth");
	data = mnl_attr_nest_start(header, IFLA_INFO_DATA);
	mnl_attr_put(header, VETH_INFO_PEER, sizeof(peer), &peer);
	mnl_attr_nest_end(header, data);
	mnl_attr_nest_end(header, info);
	return qc_message_send(&message);
}

static int rehearse(void *data)
{
	const struct rehearsal *r = data;
	json_t *target;
	size_t i;

	if (make_veth(r, r->device->index))
		return -1;
	json_array_foreach(r->targets, i, target)
		if (json_integer_value(target))
			make_veth(r, json_integer_value(target));
	while (qc_settings_write(&qc_traffic_control, r->device, r->settings))
		;
	return 0;
}

static int parse_shape(const struct nlmsghdr *link, void *data)
{
	struct rehearsal *r = (void *)((struct qc_reading *)data)->context;

	r->queues = qc_attr_u32(qc_link_attr(link, IFLA_NUM_TX_QUEUES));
	r->mtu = qc_attr_u32(qc_link_attr(link, IFLA_MTU));
	r->length = qc_attr_u32(qc_link_attr(link, IFLA_TXQLEN));
	return MNL_CB_OK;
}

void qc_rehearse_tc(const struct qc_device *device, json_t *settings)
{
	struct rehearsal r = { device, settings, qc_mirred_targets(), 0, 0, 0 };
	struct qc_reading shape = { .device = device, .context = &r };
	int stage = qc_netns_make();
	json_t *setting;
	const char *key;

	if (stage < 0 || qc_ask_link(&shape, parse_shape) || qc_netns_run_in(stage, rehearse, &r))
		json_object_foreach(settings, key, setting)
			qc_json_put(setting, "error", json_integer(errno));
	if (stage >= 0)
		close(stage);
	json_decref(r.targets);
}

static int make_on_veth(void *entry)
{
	const struct rehearsal plain = { .queues = 1, .mtu = ETH_DATA_LEN };
	union qc_message message = {};

	qc_json_get_bytes(json_object_get(entry, "make"), &message, QC_NETLINK_MAX);
	return make_veth(&plain, qc_json_int(entry, "lower")) ?: qc_message_send(&message);
}

bool qc_rehearse_device(json_t *entry)
{
	int stage = qc_netns_make();
	bool made = stage >= 0 && !qc_netns_run_in(stage, make_on_veth, entry);

	if (stage >= 0)
		close(stage);
	return made;
}
