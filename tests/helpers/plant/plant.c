// SPDX-License-Identifier: GPL-2.0
/* Somebody else's packet hook, which is slow on one queue of eth2. */
#include <linux/module.h>
#include <linux/netdevice.h>
#include <qcycles/handler.h>

static unsigned int queue, spin;
module_param(queue, uint, 0444);
module_param(spin, uint, 0444);

/* Instead, every queue does the work, under one lock. */
static bool locked;
module_param(locked, bool, 0444);
static DEFINE_SPINLOCK(plant_lock);

static int plant_receive(struct sk_buff *skb, struct net_device *dev, struct packet_type *hook,
			 struct net_device *orig_dev)
{
	if (locked) {
		spin_lock(&plant_lock);
		qc_spin(spin);
		spin_unlock(&plant_lock);
	} else if (skb_get_rx_queue(skb) == queue) {
		qc_spin(spin);
	}
	consume_skb(skb);
	return NET_RX_SUCCESS;
}

static struct packet_type plant_hook = {
	.type = htons(ETH_P_ALL),
	.func = plant_receive,
	.ignore_outgoing = true,
};

static int __init plant_init(void)
{
	plant_hook.dev = dev_get_by_name(&init_net, "eth2");
	if (!plant_hook.dev)
		return -ENODEV;
	dev_add_pack(&plant_hook);
	return 0;
}
module_init(plant_init);

static void __exit plant_exit(void)
{
	dev_remove_pack(&plant_hook);
	dev_put(plant_hook.dev);
}
module_exit(plant_exit);

MODULE_DESCRIPTION("Plants work on one receive queue, for the tests");
MODULE_LICENSE("GPL");
