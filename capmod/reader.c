// SPDX-License-Identifier: GPL-2.0
/* A reader's life: what it asks for, and connecting its rings to the ports. */
#include "capture.h"

#include <linux/capability.h>
#include <linux/nsproxy.h>
#include <linux/poll.h>
#include <linux/rtnetlink.h>
#include <linux/sizes.h>

#define CAP_WAKE_BYTES SZ_256K
#define CAP_WAKE_MS 10
#define CAP_FLAGS (QC_RING_PROMISC | CAP_TAKE | QC_RING_FORCE)

DECLARE_WAIT_QUEUE_HEAD(cap_waiters);

void cap_wake_reader(void)
{
	wake_up_interruptible(&cap_waiters);
}

/* A timer for each batch would cost the receiving CPUs more than this does. */
static void cap_tick(struct work_struct *work)
{
	struct cap_reader *reader = container_of(work, struct cap_reader, tick.work);

	cap_rings_age(reader);
	if (cap_rings_due(reader, false))
		cap_wake_reader();
	queue_delayed_work(system_highpri_wq, &reader->tick,
			   msecs_to_jiffies(reader->setup.wake_ms));
}

static int cap_check_request(const struct qc_ring_setup *request)
{
	if (request->version != QC_RING_VERSION)
		return -EPROTO;
	if (request->flags & ~CAP_FLAGS ||
	    memchr_inv(request->reserved, 0, sizeof(request->reserved)) ||
	    request->nr_ports > QC_RING_MAX_PORTS || request->ring_mb > QC_RING_MAX_MB ||
	    request->wake_ms > QC_RING_MAX_WAKE_MS)
		return -EINVAL;
	if (request->flags & ~QC_RING_PROMISC && !capable(CAP_NET_ADMIN))
		return -EPERM;
	return 0;
}

static void cap_grant(struct qc_ring_setup *setup, const struct qc_ring_setup *request)
{
	u32 ring_mb = request->ring_mb ?: cap_config.ring_mb;
	u32 flags = request->flags | cap_config.flags;

	*setup = (struct qc_ring_setup){
		.version = QC_RING_VERSION,
		.flags = request->flags,
		.snaplen = min3(request->snaplen ?: U32_MAX, cap_config.snaplen,
				(u32)QC_RING_MAX_SNAPLEN),
		.ring_mb = ring_mb,
		.wake_bytes = min_t(u32, request->wake_bytes ?: CAP_WAKE_BYTES, ring_mb * SZ_512K),
		.wake_ms = request->wake_ms ?: CAP_WAKE_MS,
		.filter = request->filter,
		.filter_len = request->filter_len,
		.features = (flags & QC_RING_TAKE_DRIVER ? QC_RING_DRIVER_PATH : 0) |
			    (flags & QC_RING_TAKE_EXCLUSIVE ? QC_RING_EXCLUSIVE : 0),
	};
}

static struct cap_port *cap_find_port(u32 ifindex)
{
	struct net_device *dev = __dev_get_by_index(current->nsproxy->net_ns, ifindex);
	unsigned int i;

	for (i = 0; dev && i < CAP_MAX_PORTS; i++)
		if (cap_ports[i].dev == dev)
			return &cap_ports[i];
	return NULL;
}

static int cap_add_port(struct cap_reader *reader, struct cap_port *port)
{
	struct qc_ring_setup *setup = &reader->setup;
	struct qc_ring_port *granted = &setup->port[setup->nr_ports];
	unsigned int i;

	if (!port)
		return -ENODEV;
	for (i = 0; i < setup->nr_ports; i++)
		if (reader->port[i] == port)
			return -EINVAL;
	granted->ifindex = port->dev->ifindex;
	granted->queues = port->queues;
	strscpy(granted->name, port->dev->name, sizeof(granted->name));
	reader->port[setup->nr_ports++] = port;
	return 0;
}

/* To a reader, EBUSY means that there is another. */
static int cap_refusal(int err)
{
	return err == -EBUSY ? -EADDRINUSE : err;
}

/* Only those of the caller's own namespace. */
static int cap_choose_ports(struct cap_reader *reader, const struct qc_ring_setup *request)
{
	unsigned int i;
	int err = 0;

	rtnl_lock();
	for (i = 0; !err && i < request->nr_ports; i++)
		err = cap_add_port(reader, cap_find_port(request->port[i].ifindex));
	for (i = 0; !request->nr_ports && i < CAP_MAX_PORTS; i++)
		if (cap_ports[i].dev && net_eq(dev_net(cap_ports[i].dev), current->nsproxy->net_ns))
			cap_add_port(reader, &cap_ports[i]);
	for (i = 0; !err && i < reader->setup.nr_ports; i++)
		err = cap_check_reader_flags(reader->port[i], request->flags);
	rtnl_unlock();
	return reader->setup.nr_ports ? cap_refusal(err) : -ENODEV;
}

/* A failure leaves the reader as it was opened. */
int cap_reader_setup(struct cap_reader *reader, const struct qc_ring_setup *request)
{
	struct bpf_prog *filter;
	int err = reader->ready ? -EALREADY : cap_check_request(request);

	if (err)
		return err;
	cap_grant(&reader->setup, request);
	filter = cap_filter_create(&reader->setup);
	if (IS_ERR(filter))
		return PTR_ERR(filter);
	reader->filter = filter;
	err = cap_choose_ports(reader, request) ?: cap_rings_alloc(reader);
	if (err) {
		cap_reader_release(reader);
		return err;
	}
	INIT_DELAYED_WORK(&reader->tick, cap_tick);
	/* Pairs with cap_ready_reader(): mmap and poll take no lock. */
	smp_store_release(&reader->ready, true);
	return 0;
}

static void cap_connect(struct cap_reader *reader, unsigned int number)
{
	struct cap_port *port = reader->port[number];
	unsigned int cpu, i;

	for_each_possible_cpu(cpu) {
		struct cap_cpu *theirs = *per_cpu_ptr(port->cpus, cpu);

		theirs->port_number = number;
		for (i = 0; i < port->queues; i++)
			theirs->queue[i].lost = 0;
		rcu_assign_pointer(theirs->ring, per_cpu_ptr(reader->rings, cpu));
	}
}

static void cap_disconnect(struct cap_port *port)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		RCU_INIT_POINTER((*per_cpu_ptr(port->cpus, cpu))->ring, NULL);
}

static void cap_clear_all_flags(struct cap_reader *reader)
{
	unsigned int i;

	rtnl_lock();
	for (i = 0; i < reader->setup.nr_ports; i++)
		cap_clear_reader_flags(reader->port[i]);
	rtnl_unlock();
}

/* The ports are checked again, as they may have come into use since the setup. */
static int cap_set_all_flags(struct cap_reader *reader)
{
	unsigned int i;
	int err = 0;

	rtnl_lock();
	for (i = 0; !err && i < reader->setup.nr_ports; i++)
		err = cap_set_reader_flags(reader->port[i], reader->setup.flags);
	rtnl_unlock();
	if (err)
		cap_clear_all_flags(reader);
	return cap_refusal(err);
}

int cap_reader_start(struct cap_reader *reader)
{
	unsigned int i;
	int err;

	if (reader->running)
		return 0;
	err = cap_set_all_flags(reader);
	if (err)
		return err;
	static_branch_enable(&cap_capturing);
	for (i = 0; i < reader->setup.nr_ports; i++)
		cap_connect(reader, i);
	WRITE_ONCE(reader->running, true);
	queue_delayed_work(system_highpri_wq, &reader->tick, 0);
	return 0;
}

/* When it returns, every frame has been counted and published. */
void cap_reader_stop(struct cap_reader *reader)
{
	unsigned int i;

	if (!reader->running)
		return;
	for (i = 0; i < reader->setup.nr_ports; i++)
		cap_disconnect(reader->port[i]);
	synchronize_net();
	static_branch_disable(&cap_capturing);
	cancel_delayed_work_sync(&reader->tick);
	cap_clear_all_flags(reader);
	WRITE_ONCE(reader->running, false);
	cap_wake_reader();
}

void cap_reader_release(struct cap_reader *reader)
{
	cap_reader_stop(reader);
	cap_rings_free(reader);
	if (reader->filter)
		bpf_prog_destroy(reader->filter);
	reader->filter = NULL;
}
