// SPDX-License-Identifier: GPL-2.0
/* The parts of "ethtool -G" and "ethtool -C" that the ioctl does not have. */
#include "control/port/kinds.h"
#include "control/port/replay.h"

#include <linux/ethtool_netlink.h>
#include <linux/genetlink.h>

/* The first attribute of every message. */
#define A_HEADER ETHTOOL_A_RINGS_HEADER

/* Those given by number are newer than some headers that we build with. */
static const struct option {
	u8 set;
	u16 type;
	const char *name;
} options[] = {
	{ ETHTOOL_MSG_RINGS_SET, ETHTOOL_A_RINGS_RX_BUF_LEN, "rx-buf-len" },
	{ ETHTOOL_MSG_RINGS_SET, ETHTOOL_A_RINGS_TCP_DATA_SPLIT, "tcp-data-split" },
	{ ETHTOOL_MSG_RINGS_SET, ETHTOOL_A_RINGS_CQE_SIZE, "cqe-size" },
	{ ETHTOOL_MSG_RINGS_SET, ETHTOOL_A_RINGS_TX_PUSH, "tx-push" },
	{ ETHTOOL_MSG_RINGS_SET, 14, "rx-push" },
	{ ETHTOOL_MSG_RINGS_SET, 15, "tx-push-buf-len" },
	{ ETHTOOL_MSG_RINGS_SET, 17, "hds-thresh" },
	{ ETHTOOL_MSG_COALESCE_SET, ETHTOOL_A_COALESCE_USE_CQE_MODE_TX, "cqe-mode-tx" },
	{ ETHTOOL_MSG_COALESCE_SET, ETHTOOL_A_COALESCE_USE_CQE_MODE_RX, "cqe-mode-rx" },
	{ ETHTOOL_MSG_COALESCE_SET, 26, "tx-aggr-max-bytes" },
	{ ETHTOOL_MSG_COALESCE_SET, 27, "tx-aggr-max-frames" },
	{ ETHTOOL_MSG_COALESCE_SET, 28, "tx-aggr-time-usecs" },
};

static void begin(union qc_rtnl_request *request, u16 family, u8 command, unsigned int index)
{
	struct nlattr *nest;

	qc_genl_begin(request, family, 0, command);
	nest = mnl_attr_nest_start(&request->header, A_HEADER);
	mnl_attr_put_u32(&request->header, ETHTOOL_A_HEADER_DEV_INDEX, index);
	mnl_attr_nest_end(&request->header, nest);
}

static int parse_reply(const struct nlmsghdr *reply, void *data)
{
	struct qc_reading *reading = data;
	const struct option *option;
	union qc_rtnl_request request;

	for (option = options; option < options + QC_ARRAY_SIZE(options); option++) {
		const struct nlattr *attr = qc_attr_find(reply, GENL_HDRLEN, option->type);

		if (!attr || option->set != *(const u8 *)reading->context)
			continue;
		begin(&request, reply->nlmsg_type, option->set, reading->device->index);
		mnl_attr_put(&request.header, option->type, mnl_attr_get_payload_len(attr),
			     mnl_attr_get_payload(attr));
		qc_setting_add(reading,
			       (struct qc_port_setting){ .value = &request,
							 .size = request.header.nlmsg_len },
			       "%s", option->name);
	}
	return MNL_CB_OK;
}

static int read_options(struct qc_reading *reading)
{
	static const u8 commands[][2] = {
		{ ETHTOOL_MSG_RINGS_GET, ETHTOOL_MSG_RINGS_SET },
		{ ETHTOOL_MSG_COALESCE_GET, ETHTOOL_MSG_COALESCE_SET },
	};
	u16 family = qc_genl_family(ETHTOOL_GENL_NAME);
	union qc_rtnl_request request;
	size_t i;

	for (i = 0; family && i < QC_ARRAY_SIZE(commands); i++) {
		begin(&request, family, commands[i][0], reading->device->index);
		reading->context = &commands[i][1];
		qc_netlink_talk(NETLINK_GENERIC, &request, parse_reply, reading);
	}
	return 0;
}

static int write_option(const struct qc_device *device __attribute__((unused)),
			const struct qc_port_setting *setting)
{
	return qc_netlink_send(NETLINK_GENERIC, setting->request, NULL, NULL);
}

const struct qc_setting_kind qc_nic_netlink = {
	.name = "NIC netlink options",
	.reach = QC_REACH_ANY,
	.flags = QC_OF_NIC,
	.read = read_options,
	.write = write_option,
};
