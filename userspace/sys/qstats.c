// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>

#include "sys/link.h"
#include "sys/qstats.h"

#include <linux/genetlink.h>

/* Of the "netdev" family, whose header is newer than some that we build with. */
enum {
	QUEUE_GET = 10,
	NAPI_GET,
	QSTATS_GET,
};

enum {
	SCOPE_DEVICE,
	SCOPE_QUEUE,
};

#define TYPE_RX 0

enum {
	A_IFINDEX = 1,
	A_QUEUE_TYPE,
	A_QUEUE_ID,
	A_SCOPE,
	A_RX_PACKETS = 8,
	A_RX_BYTES,
	A_RX_ALLOC_FAIL = 12,
	A_RX_HW_DROPS,
	A_RX_HW_DROP_OVERRUNS,
	A_RX_HW_DROP_RATELIMITS = 23,
	NR_ATTRIBUTES,
};

enum {
	QUEUE_A_ID = 1,
	QUEUE_A_IFINDEX,
	QUEUE_A_TYPE,
	QUEUE_A_NAPI,
};

enum {
	NAPI_A_IFINDEX = 1,
	NAPI_A_ID,
	NAPI_A_IRQ,
};

/* Takes one message, by attribute. It returns what a callback of libmnl does. */
typedef int take_fn(const struct qc_value *value, void *data);

struct dump {
	u8 command;
	u16 ifindex_attribute;
	unsigned int ifindex;
	u32 scope;
	take_fn *take;
	void *data;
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

static int parse_message(const struct nlmsghdr *header, void *data)
{
	struct qc_value values[NR_ATTRIBUTES] = {};
	struct dump *dump = data;

	mnl_attr_parse(header, GENL_HDRLEN, parse_number, values);
	if (values[dump->ifindex_attribute].n != dump->ifindex)
		return MNL_CB_OK;
	return dump->take(values, dump->data);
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

static int run(struct dump dump)
{
	union qc_rtnl_request request;

	if (!netdev_family())
		return 0;
	qc_genl_begin(&request, netdev_family(), NLM_F_DUMP, dump.command);
	mnl_attr_put_u32(&request.header, dump.ifindex_attribute, dump.ifindex);
	if (dump.scope)
		mnl_attr_put_u32(&request.header, A_SCOPE, dump.scope);
	return qc_netlink_talk(NETLINK_GENERIC, &request, parse_message, &dump);
}

static int dump_stats(unsigned int ifindex, u32 scope, take_fn *take, void *data)
{
	return run((struct dump){ QSTATS_GET, A_IFINDEX, ifindex, scope, take, data });
}

static int take_packets(const struct qc_value *value, void *rx)
{
	struct qc_queue *queue;

	if (value[A_QUEUE_TYPE].n != TYPE_RX || !value[A_RX_PACKETS].measured)
		return MNL_CB_OK;
	queue = qc_queues_get(rx, value[A_QUEUE_ID].n);
	if (!queue)
		return MNL_CB_ERROR;
	queue->count[QC_PACKETS] = value[A_RX_PACKETS];
	queue->count[QC_BYTES] = value[A_RX_BYTES];
	return MNL_CB_OK;
}

void qc_qstats_read(struct qc_queues *rx, unsigned int ifindex)
{
	if (dump_stats(ifindex, SCOPE_QUEUE, take_packets, rx))
		qc_queues_free(rx);
}

struct drops {
	struct qc_stats *stats;
	bool no_memory;
};

static int take_drops(const struct qc_value *value, void *data)
{
	static const char *const names[NR_ATTRIBUTES] = {
		[A_RX_ALLOC_FAIL] = "rx-alloc-fail",
		[A_RX_HW_DROPS] = "rx-hw-drops",
		[A_RX_HW_DROP_OVERRUNS] = "rx-hw-drop-overruns",
		[A_RX_HW_DROP_RATELIMITS] = "rx-hw-drop-ratelimits",
	};
	char name[QC_NAME_SIZE], queue[24] = "";
	struct drops *drops = data;

	if (value[A_QUEUE_ID].measured)
		snprintf(queue, sizeof(queue), "[%" PRIu64 "]", value[A_QUEUE_ID].n);
	for (unsigned int i = 0; i < NR_ATTRIBUTES; i++) {
		if (!names[i] || !value[i].measured)
			continue;
		snprintf(name, sizeof(name), "%s%s", names[i], queue);
		drops->no_memory |= !qc_stats_add(drops->stats, name, value[i].n);
	}
	return MNL_CB_OK;
}

/* The device's totals have queues that are gone, and drops that belong to none. */
int qc_qstats_drops(struct qc_stats *stats, unsigned int ifindex)
{
	struct drops drops = { .stats = stats };
	unsigned int before = stats->count;

	if (dump_stats(ifindex, SCOPE_DEVICE, take_drops, &drops) ||
	    dump_stats(ifindex, SCOPE_QUEUE, take_drops, &drops))
		stats->count = before;
	return drops.no_memory ? -1 : 0;
}

struct irqs {
	struct qc_value *irq;
	u64 *napi;
	unsigned int count;
};

static int take_queue(const struct qc_value *value, void *data)
{
	struct irqs *irqs = data;

	if (value[QUEUE_A_TYPE].n == TYPE_RX && value[QUEUE_A_ID].n < irqs->count)
		irqs->napi[value[QUEUE_A_ID].n] = value[QUEUE_A_NAPI].n;
	return MNL_CB_OK;
}

static int take_napi(const struct qc_value *value, void *data)
{
	struct irqs *irqs = data;

	for (unsigned int i = 0; i < irqs->count; i++)
		if (irqs->napi[i] == value[NAPI_A_ID].n)
			irqs->irq[i] = value[NAPI_A_IRQ];
	return MNL_CB_OK;
}

void qc_qstats_irqs(struct qc_value *irq, unsigned int count, unsigned int ifindex)
{
	u64 napi[QC_MAX_QUEUES] = {};
	struct irqs irqs = { irq, napi, qc_clamp(count, QC_MAX_QUEUES) };

	if (!run((struct dump){ QUEUE_GET, QUEUE_A_IFINDEX, ifindex, 0, take_queue, &irqs }))
		run((struct dump){ NAPI_GET, NAPI_A_IFINDEX, ifindex, 0, take_napi, &irqs });
}
