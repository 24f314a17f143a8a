// SPDX-License-Identifier: GPL-2.0
/* Interrupt coalescing, of the port and of each queue. */
#include "control/port/kinds.h"
#include "sys/ethtool.h"

#define WHOLE_PORT (-1)

struct coalescing {
	int queue;
	struct ethtool_coalesce value;
};

/* struct ethtool_per_queue_op for one queue, with its data. */
struct per_queue {
	u32 cmd;
	u32 sub_command;
	u32 mask[MAX_NUM_QUEUE / 32];
	struct ethtool_coalesce value;
};

static int exchange(const char *interface, u32 command, struct coalescing *c)
{
	struct per_queue request = { ETHTOOL_PERQUEUE, command, {}, c->value };

	request.value.cmd = command;
	if (c->queue != WHOLE_PORT)
		request.mask[c->queue / 32] = 1U << c->queue % 32;
	if (qc_ethtool(interface,
		       c->queue == WHOLE_PORT ? (void *)&request.value : (void *)&request))
		return -1;
	c->value = request.value;
	c->value.cmd = 0;
	return 0;
}

static int get(struct coalescing *c, const char *interface, int queue)
{
	*c = (struct coalescing){ .queue = queue };
	return exchange(interface, ETHTOOL_GCOALESCE, c);
}

static int put(const char *interface, struct coalescing c)
{
	return exchange(interface, ETHTOOL_SCOALESCE, &c);
}

static struct coalescing fixed(struct coalescing c)
{
	c.value.use_adaptive_rx_coalesce = 0;
	c.value.use_adaptive_tx_coalesce = 0;
	return c;
}

static bool same(struct coalescing a, struct coalescing b)
{
	return !memcmp(&a.value, &b.value, sizeof(a.value));
}

/*
 * i40e, ice, iavf and idpf refuse a new time in a call that has adaptive
 * coalescing on, so the times go first. mlx5 ignores the times in a call that
 * turns it on or off, so they go again.
 */
static int set(const char *interface, struct coalescing wanted)
{
	struct coalescing now;

	wanted.value.cmd = 0;
	if (put(interface, wanted) && (same(wanted, fixed(wanted)) ||
				       put(interface, fixed(wanted)) || put(interface, wanted)))
		return -1;
	if (get(&now, interface, wanted.queue))
		return -1;
	return same(now, wanted) ? 0 : put(interface, wanted);
}

int qc_coalescing_set(const char *interface, const struct ethtool_coalesce *wanted)
{
	return set(interface, (struct coalescing){ WHOLE_PORT, *wanted });
}

static int write_coalescing(const struct qc_device *device, const struct qc_port_setting *setting)
{
	return set(device->name, *(struct coalescing *)setting->request);
}

static int read_port(struct qc_reading *reading)
{
	struct coalescing c;

	if (!get(&c, reading->device->name, WHOLE_PORT))
		qc_setting_add(reading, (struct qc_port_setting){ .value = &c, .size = sizeof(c) },
			       "the coalescing");
	return 0;
}

const struct qc_setting_kind qc_coalescing = {
	.name = "coalescing",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC,
	.read = read_port,
	.write = write_coalescing,
};

/* Some drivers report the times that adaptive coalescing has chosen just now. */
static int read_queues(struct qc_reading *reading)
{
	struct coalescing c, modes;
	int queue;

	for (queue = 0; queue < QC_MAX_QUEUES && !get(&c, reading->device->name, queue); queue++) {
		struct qc_port_setting setting = { .value = &c, .size = sizeof(c) };

		setting.optional = !same(c, fixed(c));
		qc_setting_add(reading, setting, "the coalescing of queue %d", queue);
		modes = (struct coalescing){ .queue = queue };
		modes.value.use_adaptive_rx_coalesce = c.value.use_adaptive_rx_coalesce;
		modes.value.use_adaptive_tx_coalesce = c.value.use_adaptive_tx_coalesce;
		if (setting.optional)
			qc_setting_add(reading,
				       (struct qc_port_setting){ .value = &modes,
								 .size = sizeof(modes),
								 .request = &c,
								 .request_size = sizeof(c) },
				       "adaptive coalescing on queue %d", queue);
	}
	return 0;
}

const struct qc_setting_kind qc_queue_coalescing = {
	.name = "queue coalescing",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CPUS,
	.read = read_queues,
	.write = write_coalescing,
};
