// SPDX-License-Identifier: GPL-2.0
#include "sys/link.h"
#include "sys/qstats.h"

#include <linux/genetlink.h>

/* Of the "netdev" family, whose header is newer than some that we build with. */
enum {
	QSTATS_GET = 12,
	SCOPE_QUEUE = 1,
	TYPE_RX = 0,
};

enum {
	A_IFINDEX = 1,
	A_QUEUE_TYPE,
	A_QUEUE_ID,
	A_SCOPE,
	A_RX_PACKETS = 8,
	A_RX_BYTES,
	NR_ATTRIBUTES,
};

struct dump {
	struct qc_queues *rx;
	unsigned int ifindex;
};

/* A number has as many bytes as it needs. */
static int parse_number(const struct nlattr *attr, void *data)
{
	u16 length = mnl_attr_get_payload_len(attr);
	u16 type = mnl_attr_get_type(attr);
	struct qc_value *values = data;

	if (type < NR_ATTRIBUTES && length <= sizeof(u64)) {
		values[type] = qc_value(0);
		memcpy(&values[type].n, mnl_attr_get_payload(attr), length);
	}
	return MNL_CB_OK;
}

static int parse_queue(const struct nlmsghdr *header, void *data)
{
	struct qc_value values[NR_ATTRIBUTES] = {};
	struct dump *dump = data;
	struct qc_queue *queue;

	mnl_attr_parse(header, GENL_HDRLEN, parse_number, values);
	if (values[A_IFINDEX].n != dump->ifindex || values[A_QUEUE_TYPE].n != TYPE_RX ||
	    !values[A_RX_PACKETS].measured)
		return MNL_CB_OK;
	queue = qc_queues_get(dump->rx, values[A_QUEUE_ID].n);
	if (!queue)
		return MNL_CB_ERROR;
	queue->count[QC_PACKETS] = values[A_RX_PACKETS];
	queue->count[QC_BYTES] = values[A_RX_BYTES];
	return MNL_CB_OK;
}

/* 0 if there is none. A miss runs modprobe, so it is asked for only once. */
static u16 netdev_family(void)
{
	static bool asked;
	static u16 family;

	if (!asked)
		family = qc_genl_family("netdev");
	asked = true;
	return family;
}

void qc_qstats_read(struct qc_queues *rx, unsigned int ifindex)
{
	struct dump dump = { rx, ifindex };
	union qc_rtnl_request request;

	if (!netdev_family())
		return;
	qc_genl_begin(&request, netdev_family(), NLM_F_DUMP, QSTATS_GET);
	mnl_attr_put_u32(&request.header, A_IFINDEX, ifindex);
	mnl_attr_put_u32(&request.header, A_SCOPE, SCOPE_QUEUE);
	if (qc_netlink_talk(NETLINK_GENERIC, &request, parse_queue, &dump))
		qc_queues_free(rx);
}
