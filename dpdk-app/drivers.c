// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "drivers.h"

static bool is(const struct rte_eth_dev_info *info, const char *driver)
{
	return !strcmp(info->driver_name, driver);
}

/* Not net_af_xdp: it reads the socket's rx_dropped, but not its rx_ring_full. */
bool driver_counts_missed(const struct rte_eth_dev_info *info)
{
	static const char *const names[] = {
		"net_bnx2x", "net_bnxt", "net_e1000_em", "net_e1000_igb", "net_ena",
		"net_enic",  "net_i40e", "net_iavf",	 "net_ice",	  "net_igc",
		"net_ixgbe", "net_pcap", "net_qede",	 "net_vmxnet3",
	};

	return qc_name_index(names, RTE_DIM(names), info->driver_name) >= 0;
}

/*
 * Such a frame is counted in RQDPC, and imissed is MPC. igb never reads RQDPC,
 * and igc only reports it for a queue that has been mapped to a counter.
 */
bool driver_hides_early_drops(const struct rte_eth_dev_info *info)
{
	return is(info, "net_e1000_igb") || is(info, "net_igc");
}

/* ixgbe_dev_stats_get() puts MPC in imissed, and QPRDC in q_errors. */
bool driver_drops_in_q_errors(const struct rte_eth_dev_info *info)
{
	return is(info, "net_ixgbe");
}

/* Before the X550 and its larger table, an RSS entry has four bits. */
unsigned int driver_max_queues(const struct rte_eth_dev_info *info)
{
	if (!is(info, "net_ixgbe"))
		return info->max_rx_queues;
	return RTE_MIN(info->max_rx_queues, info->reta_size > RTE_ETH_RSS_RETA_SIZE_128 ? 64 : 16);
}
