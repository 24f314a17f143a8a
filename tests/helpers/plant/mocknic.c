// SPDX-License-Identifier: GPL-2.0
/*
 * A NIC, mock0, that takes and refuses ethtool's settings as a driver does of which
 * QEMU has no model. Writing N to the parameter "send" makes it receive N frames.
 */
#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/module.h>
#include <linux/version.h>

#define QUEUES 4

/**
 * struct personality - how one driver treats its settings
 * @name: the driver's
 * @usecs: its default time, with adaptive coalescing on
 * @refuses_time: a new time is EINVAL in a call that has adaptive coalescing on
 * @switch_resets: a call that turns that on or off sets the default time instead
 * @queues_reset: a new number of queues brings the defaults back
 * @rules_fix_queues: a new number is EOPNOTSUPP while there is an ntuple rule
 * @opens_late: its RSS table is empty and all its queues show until it first opens
 */
struct personality {
	const char *name;
	u32 usecs;
	bool refuses_time;
	bool switch_resets;
	bool queues_reset;
	bool rules_fix_queues;
	bool opens_late;
};

static const struct personality personalities[] = {
	{ "i40e", 50, .refuses_time = true, .queues_reset = true },
	{ "ice", 50, .refuses_time = true, .rules_fix_queues = true },
	{ "igb", 3, .opens_late = true },
	{ "iavf", 50, .refuses_time = true, .queues_reset = true },
	{ "idpf", 20, .refuses_time = true },
	{ "mlx5_core", 8, .switch_resets = true },
};

struct moderation {
	u32 usecs;
	bool adaptive;
};

static char *like = "i40e";
module_param(like, charp, 0444);

static const struct personality *driver;
static struct moderation moderation[QUEUES];
static struct napi_struct napi;
static struct net_device *mock;
static atomic_t waiting;
static struct ethtool_rx_flow_spec rule;
static u32 table[QUEUES];
static bool opened;

static void reset_moderation(void)
{
	int i;

	for (i = 0; i < QUEUES; i++)
		moderation[i] = (struct moderation){ driver->usecs, true };
}

static int get_queue(struct net_device *dev, u32 queue, struct ethtool_coalesce *value)
{
	if (queue >= dev->real_num_rx_queues)
		return -EINVAL;
	value->rx_coalesce_usecs = moderation[queue].usecs;
	value->use_adaptive_rx_coalesce = moderation[queue].adaptive;
	return 0;
}

static int set_queue(struct net_device *dev, u32 queue, struct ethtool_coalesce *value)
{
	struct moderation wanted = { value->rx_coalesce_usecs, value->use_adaptive_rx_coalesce };

	if (queue >= dev->real_num_rx_queues)
		return -EINVAL;
	if (driver->refuses_time && wanted.adaptive && wanted.usecs != moderation[queue].usecs)
		return -EINVAL;
	if (driver->switch_resets && (wanted.adaptive || moderation[queue].adaptive))
		wanted.usecs = driver->usecs;
	moderation[queue] = wanted;
	return 0;
}

static int get_port(struct net_device *dev, struct ethtool_coalesce *value,
		    struct kernel_ethtool_coalesce *more, struct netlink_ext_ack *ack)
{
	return get_queue(dev, 0, value);
}

static int set_port(struct net_device *dev, struct ethtool_coalesce *value,
		    struct kernel_ethtool_coalesce *more, struct netlink_ext_ack *ack)
{
	int i, ret = 0;

	for (i = 0; !ret && i < dev->real_num_rx_queues; i++)
		ret = set_queue(dev, i, value);
	return ret;
}

static void get_channels(struct net_device *dev, struct ethtool_channels *channels)
{
	channels->max_combined = QUEUES;
	channels->combined_count = dev->real_num_rx_queues;
}

static int set_channels(struct net_device *dev, struct ethtool_channels *channels)
{
	if (driver->rules_fix_queues && rule.flow_type)
		return -EOPNOTSUPP;
	if (driver->queues_reset)
		reset_moderation();
	return netif_set_real_num_rx_queues(dev, channels->combined_count);
}

/* There is room for one rule. */
static int get_rules(struct net_device *dev, struct ethtool_rxnfc *request, u32 *locations)
{
	switch (request->cmd) {
	case ETHTOOL_GRXRINGS:
		request->data = dev->real_num_rx_queues;
		return 0;
	case ETHTOOL_GRXCLSRLALL:
		if (request->rule_cnt)
			locations[0] = 0;
		fallthrough;
	case ETHTOOL_GRXCLSRLCNT:
		request->rule_cnt = !!rule.flow_type;
		request->data = 1;
		return 0;
	case ETHTOOL_GRXCLSRULE:
		request->fs = rule;
		return rule.flow_type ? 0 : -EINVAL;
	}
	return -EOPNOTSUPP;
}

static int set_rule(struct net_device *dev, struct ethtool_rxnfc *request)
{
	if (request->cmd == ETHTOOL_SRXCLSRLINS)
		rule = request->fs;
	else if (request->cmd == ETHTOOL_SRXCLSRLDEL)
		rule.flow_type = 0;
	else
		return -EOPNOTSUPP;
	return 0;
}

static u32 get_table_size(struct net_device *dev)
{
	return driver->opens_late ? QUEUES : 0;
}

static int copy_table(u32 *to, const u32 *from)
{
	if (to && from)
		memcpy(to, from, sizeof(table));
	return 0;
}

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 8, 0)
static int get_table(struct net_device *dev, struct ethtool_rxfh_param *rss)
{
	return copy_table(rss->indir, table);
}

static int set_table(struct net_device *dev, struct ethtool_rxfh_param *rss,
		     struct netlink_ext_ack *ack)
{
	return copy_table(table, rss->indir);
}
#else
static int get_table(struct net_device *dev, u32 *to, u8 *key, u8 *function)
{
	return copy_table(to, table);
}

static int set_table(struct net_device *dev, const u32 *from, const u8 *key, const u8 function)
{
	return copy_table(table, from);
}
#endif

static void get_drvinfo(struct net_device *dev, struct ethtool_drvinfo *info)
{
	strscpy(info->driver, driver->name, sizeof(info->driver));
}

static const struct ethtool_ops ethtool_ops = {
	.supported_coalesce_params = ETHTOOL_COALESCE_RX_USECS | ETHTOOL_COALESCE_USE_ADAPTIVE_RX,
	.get_drvinfo = get_drvinfo,
	.get_link = ethtool_op_get_link,
	.get_coalesce = get_port,
	.set_coalesce = set_port,
	.get_per_queue_coalesce = get_queue,
	.set_per_queue_coalesce = set_queue,
	.get_channels = get_channels,
	.set_channels = set_channels,
	.get_rxnfc = get_rules,
	.set_rxnfc = set_rule,
	.get_rxfh_indir_size = get_table_size,
	.get_rxfh = get_table,
	.set_rxfh = set_table,
};

/* For another host, so that the stack drops it. */
static void receive(void)
{
	struct sk_buff *skb = napi_alloc_skb(&napi, ETH_ZLEN);
	struct ethhdr *header;

	if (!skb)
		return;
	header = skb_put_zero(skb, ETH_ZLEN);
	header->h_dest[0] = 2;
	header->h_proto = htons(ETH_P_802_EX1);
	skb->protocol = eth_type_trans(skb, mock);
	skb_record_rx_queue(skb, 0);
	mock->stats.rx_packets++;
	mock->stats.rx_bytes += ETH_ZLEN;
	napi_gro_receive(&napi, skb);
}

static int poll(struct napi_struct *own, int budget)
{
	int done;

	for (done = 0; done < budget && atomic_dec_if_positive(&waiting) >= 0; done++)
		receive();
	if (done < budget)
		napi_complete_done(own, done);
	return done;
}

static int send(const char *text, const struct kernel_param *parameter)
{
	u16 count;

	if (!mock || kstrtou16(text, 10, &count))
		return -EINVAL;
	atomic_add(count, &waiting);
	local_bh_disable();
	napi_schedule(&napi);
	local_bh_enable();
	return 0;
}

static const struct kernel_param_ops send_ops = { .set = send };
module_param_cb(send, &send_ops, NULL, 0200);

static int open(struct net_device *dev)
{
	if (driver->opens_late && !opened) {
		netif_set_real_num_tx_queues(dev, 1);
		table[1] = 1;
	}
	opened = true;
	napi_enable(&napi);
	netif_carrier_on(dev);
	return 0;
}

static int stop(struct net_device *dev)
{
	netif_carrier_off(dev);
	napi_disable(&napi);
	return 0;
}

static netdev_tx_t transmit(struct sk_buff *skb, struct net_device *dev)
{
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

static const struct net_device_ops netdev_ops = {
	.ndo_open = open,
	.ndo_stop = stop,
	.ndo_start_xmit = transmit,
};

static int __init mocknic_init(void)
{
	size_t i;
	int ret;

	for (i = 0; i < ARRAY_SIZE(personalities); i++)
		if (!strcmp(like, personalities[i].name))
			driver = &personalities[i];
	if (!driver)
		return -EINVAL;
	reset_moderation();
	mock = alloc_netdev_mqs(0, "mock%d", NET_NAME_ENUM, ether_setup, QUEUES, QUEUES);
	if (!mock)
		return -ENOMEM;
	mock->netdev_ops = &netdev_ops;
	mock->ethtool_ops = &ethtool_ops;
	eth_hw_addr_random(mock);
	netif_napi_add(mock, &napi, poll);
	ret = register_netdev(mock);
	if (ret)
		free_netdev(mock);
	return ret;
}
module_init(mocknic_init);

static void __exit mocknic_exit(void)
{
	unregister_netdev(mock);
	free_netdev(mock);
}
module_exit(mocknic_exit);

MODULE_DESCRIPTION("A NIC that has other drivers' habits, for the tests");
MODULE_LICENSE("GPL");
