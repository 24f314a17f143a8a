// SPDX-License-Identifier: GPL-2.0
/* Hooking capmod to an interface, and leaving it as it was found. */
#include "capmod.h"

#include <linux/qcycles/text.h>
#include <linux/rtnetlink.h>

/* The taps, capmod's among them, have seen the frame by now. */
static rx_handler_result_t cap_swallow(struct sk_buff **skb)
{
	if (unlikely((*skb)->pkt_type == PACKET_LOOPBACK))
		return RX_HANDLER_PASS;
	/* Bottom halves are off, so the driver can have the skb for its next frame. */
	napi_consume_skb(*skb, 1);
	return RX_HANDLER_CONSUMED;
}

static int cap_hook_driver(struct cap_port *port, struct net_device *dev)
{
	int err = cap_core->attach(dev, &port->tap);

	if (err)
		pr_err("another module has the driver path; unload it first\n");
	return err;
}

static int cap_hook_swallow(struct net_device *dev, const char *option)
{
	int err = netdev_rx_handler_register(dev, cap_swallow, NULL);

	if (err)
		pr_err("%s already has an rx_handler, as a bridge or bond port does; release it, or drop %s\n",
		       dev->name, option);
	return err;
}

static int cap_hook(struct cap_port *port, struct net_device *dev)
{
	if (cap_config.flags & QC_RING_TAKE_DRIVER)
		return cap_hook_driver(port, dev);
	if (cap_config.flags & QC_RING_TAKE_EXCLUSIVE && cap_hook_swallow(dev, "exclusive=1"))
		return -EBUSY;

	port->hook.type = htons(ETH_P_ALL);
	port->hook.dev = dev;
	port->hook.ignore_outgoing = true;
	dev_add_pack(&port->hook);
	return 0;
}

static void cap_unhook(struct cap_port *port, struct net_device *dev)
{
	if (cap_config.flags & QC_RING_TAKE_DRIVER) {
		cap_core->detach(dev);
		return;
	}
	dev_remove_pack(&port->hook);
	if (cap_config.flags & QC_RING_TAKE_EXCLUSIVE)
		netdev_rx_handler_unregister(dev);
}

/* No reference to @dev is held: NETDEV_UNREGISTER detaches, under RTNL too. */
int cap_attach(struct cap_port *port, struct net_device *dev)
{
	int err;

	cap_set_receivers(port);
	err = cap_hook(port, dev);
	if (err)
		return err;

	err = cap_config.flags & QC_RING_PROMISC ? dev_set_promiscuity(dev, 1) : 0;
	if (err) {
		pr_err("%s cannot be made promiscuous (%pe); drop promisc=1\n", dev->name,
		       ERR_PTR(err));
		cap_unhook(port, dev);
		return err;
	}

	if (dev->features & NETIF_F_LRO && !(cap_core && cap_core->patched(dev)))
		pr_notice("with LRO on, the counts of %s may be estimates; ethtool -K %s lro off\n",
			  dev->name, dev->name);

	port->dev = dev;
	port->generation = qc_new_generation();
	cap_stats_add(port, dev);
	return 0;
}

/* QC_RING_TAKE_DRIVER, QC_RING_TAKE_EXCLUSIVE, or 0 if the parameters suffice. */
static u32 cap_extra_take(u32 flags)
{
	u32 extra = flags & ~cap_config.flags & CAP_TAKE;

	if ((flags | cap_config.flags) & QC_RING_TAKE_DRIVER)
		extra &= ~QC_RING_TAKE_EXCLUSIVE;
	return extra;
}

int cap_check_reader_flags(const struct cap_port *port, u32 flags)
{
	if (!port->dev || !cap_extra_take(flags))
		return 0;
	return cap_check_port(port, port->dev, flags);
}

static int cap_move_to_driver(struct cap_port *port, u32 flags)
{
	int err;

	dev_remove_pack(&port->hook);
	err = cap_check_reader_flags(port, flags) ?: cap_hook_driver(port, port->dev);
	if (err)
		dev_add_pack(&port->hook);
	return err;
}

static int cap_take(struct cap_port *port, u32 flags)
{
	int err;

	switch (cap_extra_take(flags)) {
	case QC_RING_TAKE_DRIVER:
		return cap_move_to_driver(port, flags);
	case QC_RING_TAKE_EXCLUSIVE:
		err = cap_check_reader_flags(port, flags);
		if (err)
			return err;
		return cap_hook_swallow(port->dev, "--exclusive");
	default:
		return 0;
	}
}

static void cap_give_back(struct cap_port *port, u32 flags)
{
	switch (cap_extra_take(flags)) {
	case QC_RING_TAKE_DRIVER:
		dev_add_pack(&port->hook);
		cap_core->detach(port->dev);
		break;
	case QC_RING_TAKE_EXCLUSIVE:
		netdev_rx_handler_unregister(port->dev);
		break;
	}
}

/* A new generation keeps an interval from mixing the costs of two paths. */
static void cap_note_reader_flags(struct cap_port *port, u32 flags)
{
	if (cap_extra_take(port->reader_flags) != cap_extra_take(flags))
		port->generation = qc_new_generation();
	WRITE_ONCE(port->reader_flags, flags);
}

/* Does nothing to a port that has gone. A failure changes nothing. */
int cap_set_reader_flags(struct cap_port *port, u32 flags)
{
	int err;

	if (!port->dev)
		return 0;
	err = cap_take(port, flags);
	if (err)
		return err;
	err = flags & QC_RING_PROMISC ? dev_set_promiscuity(port->dev, 1) : 0;
	if (err)
		cap_give_back(port, flags);
	else
		cap_note_reader_flags(port, flags);
	return err;
}

/* It cannot fail, as a reader that was killed has nobody to try again. */
void cap_clear_reader_flags(struct cap_port *port)
{
	if (port->reader_flags & QC_RING_PROMISC)
		dev_set_promiscuity(port->dev, -1);
	cap_give_back(port, port->reader_flags);
	cap_note_reader_flags(port, 0);
}

void cap_detach(struct cap_port *port)
{
	cap_clear_reader_flags(port);
	if (cap_config.flags & QC_RING_PROMISC)
		dev_set_promiscuity(port->dev, -1);
	cap_unhook(port, port->dev);
	WRITE_ONCE(port->dev, NULL);
	cap_wake_reader();
}
