// SPDX-License-Identifier: GPL-2.0
/* The drivers. Names are those of Linux 6.12, and then those of older versions. */
#include "base/text.h"
#include "nic/nic.h"

#define SHARES_PORT \
	"DPDK drives this NIC through its kernel driver; run dpdk-cap on it, and compare again"

#define LOST(names, at, ...)                                                          \
	{                                                                             \
		.pattern = (names), .place = QC_AT_##at, .kind = QC_LOST, __VA_ARGS__ \
	}
#define HARMLESS(names, at, ...)                                                          \
	{                                                                                 \
		.pattern = (names), .place = QC_AT_##at, .kind = QC_HARMLESS, __VA_ARGS__ \
	}
#define FAILURES(names, at)                                                  \
	{                                                                    \
		.pattern = (names), .place = QC_AT_##at, .kind = QC_FAILURES \
	}
#define OPTIONAL .flags = QC_OPTIONAL
#define IN_DROPPED .flags = QC_IN_DROPPED

static const struct qc_nic_counter ixgbe[] = {
	LOST("rx_crc_errors", WIRE),
	LOST("rx_long_length_errors", WIRE),
	LOST("rx_short_length_errors", WIRE),
	LOST("rx_missed_errors", NIC_BUFFER),
	/* No netdev statistic has this one. */
	LOST("rx_no_dma_resources", RING),
	/* The frame waits in its ring for the next try. */
	FAILURES("alloc_rx_page_failed", ALLOCATION),
	FAILURES("alloc_rx_buff_failed", ALLOCATION),
	{},
};

static const struct qc_nic_counter igb[] = {
	LOST("rx_crc_errors", WIRE),
	LOST("rx_long_length_errors", WIRE),
	LOST("rx_short_length_errors", WIRE),
	/* rx_fifo_errors is the sum of these two. */
	LOST("rx_missed_errors", NIC_BUFFER),
	LOST("rx_queue_#_drops", RING),
	FAILURES("rx_no_buffer_count", RING),
	FAILURES("rx_queue_#_alloc_failed", ALLOCATION),
	{},
};

static const struct qc_nic_counter i40e[] = {
	LOST("port.rx_crc_errors", WIRE),
	LOST("port.rx_discards|port.rx_dropped", NIC_BUFFER, OPTIONAL),
	LOST("rx_missed_errors|rx_dropped", RING, IN_DROPPED),
	FAILURES("rx_alloc_fail", ALLOCATION),
	FAILURES("rx_pg_alloc_fail", ALLOCATION),
	HARMLESS("rx-#.xdp.drop", XDP),
	{},
};

static const struct qc_nic_counter ice[] = {
	LOST("rx_crc_errors.nic", WIRE),
	LOST("rx_dropped.nic|port-rx-dropped_pkts", NIC_BUFFER),
	LOST("rx_dropped|rx-dropped_pkts", RING, IN_DROPPED),
	FAILURES("rx_alloc_fail|rx-buf-alloc-fail_events", ALLOCATION),
	FAILURES("rx_pg_alloc_fail", ALLOCATION),
	{},
};

static const struct qc_nic_counter bnx2[] = {
	LOST("rx_crc_errors", WIRE),
	LOST("rx_align_errors", WIRE),
	LOST("rx_undersize_packets", WIRE),
	LOST("rx_oversize_packets", WIRE),
	HARMLESS("rx_filtered_packets", FILTER),
	/* The netdev's rx_missed_errors is the sum of these three. */
	LOST("rx_fw_discards", RING),
	LOST("rx_discards", NIC_BUFFER),
	LOST("rx_ftq_discards", NIC_BUFFER),
	{},
};

/* FreeBSD's names for the same chips. Its "MBUF" is the controller's memory. */
static const struct qc_nic_counter bce[] = {
	LOST("stat_Dot3StatsFCSErrors", WIRE),
	LOST("stat_Dot3StatsAlignmentErrors", WIRE),
	LOST("l2fhdr_error_count", WIRE),
	HARMLESS("stat_IfInFramesL2FilterDiscards", FILTER),
	HARMLESS("stat_IfInRuleCheckerDiscards", FILTER),
	LOST("com_no_buffers", RING),
	LOST("stat_IfInMBUFDiscards", NIC_BUFFER),
	LOST("stat_IfInFTQDiscards", NIC_BUFFER),
	FAILURES("mbuf_alloc_failed_count", ALLOCATION),
	FAILURES("dma_map_addr_rx_failed_count", ALLOCATION),
	{},
};

static const struct qc_nic_counter bnx2x[] = {
	LOST("rx_crc_errors", WIRE),
	LOST("rx_phy_ip_err_discards|[#]: rx_phy_ip_err_discards", WIRE),
	HARMLESS("rx_filtered_packets", FILTER),
	HARMLESS("rx_mf_tag_discard", FILTER),
	LOST("rx_brb_discard|brb_discard", NIC_BUFFER),
	LOST("rx_brb_truncate|brb_truncate", NIC_BUFFER),
	LOST("rx_discards|[#]: rx_discards", RING),
	LOST("rx_skb_alloc_discard|[#]: rx_skb_alloc_discard", ALLOCATION, OPTIONAL),
	{},
};

static const struct qc_nic_counter bnxt[] = {
	LOST("rx_fcs_err_frames", WIRE),
	/* rx_discard_packets_cosN has the same packets by class. */
	LOST("rx_stat_discard", NIC_BUFFER, OPTIONAL),
	LOST("rx_total_ring_discards|[#]: rx_discards", RING),
	LOST("rx_total_oom_discards", ALLOCATION, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	{},
};

static const struct qc_nic_counter mlx4[] = {
	LOST("rx_crc_errors", WIRE),
	/* Old kernels repeat it in rx_over_errors and rx_missed_errors. */
	LOST("rx_fifo_errors", NIC),
	LOST("rx#_dropped", ALLOCATION, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	HARMLESS("rx_xdp_drop|rx#_xdp_drop", XDP),
	{},
};

static const struct qc_nic_counter mlx5[] = {
	LOST("rx_crc_errors_phy", WIRE),
	LOST("rx_discards_phy", NIC_BUFFER, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	LOST("rx_out_of_buffer", RING, IN_DROPPED),
	FAILURES("rx_buff_alloc_err|rx#_buff_alloc_err", ALLOCATION),
	LOST("rx_wqe_err|rx#_wqe_err", DRIVER, OPTIONAL),
	HARMLESS("rx_xdp_drop|rx#_xdp_drop", XDP),
	{},
};

#define VIRTIO_XDP "rx_queue_#_xdp_drops|rx#_xdp_drops"

static const struct qc_nic_counter virtio_net[] = {
	LOST("rx_queue_#_drops|rx#_drops", DRIVER, IN_DROPPED, .less = VIRTIO_XDP),
	HARMLESS(VIRTIO_XDP, XDP, IN_DROPPED),
	{},
};

static const struct qc_nic_counter veth[] = {
	LOST("rx_queue_#_drops", DRIVER, IN_DROPPED),
	HARMLESS("rx_queue_#_xdp_drops", XDP),
	{},
};

static const struct qc_nic_counter ena[] = {
	/* Such a packet was queued or dropped, and these do not say which. */
	FAILURES("bw_in_allowance_exceeded", PLATFORM),
	FAILURES("bw_out_allowance_exceeded", PLATFORM),
	FAILURES("pps_allowance_exceeded", PLATFORM),
	LOST("conntrack_allowance_exceeded", PLATFORM),
	LOST("linklocal_allowance_exceeded", PLATFORM),
	LOST("rx_over_errors", RING, .flags = QC_OF_NETDEV | QC_OPTIONAL),
	FAILURES("queue_#_rx_page_alloc_fail", ALLOCATION),
	FAILURES("queue_#_rx_skb_alloc_fail", ALLOCATION),
	FAILURES("queue_#_rx_dma_mapping_err", ALLOCATION),
	HARMLESS("queue_#_rx_xdp_drop", XDP, IN_DROPPED),
	{},
};

static const struct qc_nic_counter vmxnet3[] = {
	LOST("pkts rx err", WIRE),
	LOST("pkts rx OOB|pkts rx out of buf", RING),
	FAILURES("rx buf alloc fail", ALLOCATION),
	LOST("drv dropped rx total", DRIVER, IN_DROPPED),
	HARMLESS("xdp drops", XDP),
	{},
};

static const struct qc_nic_counter sfc[] = {
	LOST("port_rx_bad|rx_bad", WIRE),
	HARMLESS("port_rx_dp_di_dropped_packets", FILTER),
	LOST("port_rx_overflow|rx_overflow", NIC_BUFFER, OPTIONAL),
	LOST("port_rx_pm_discard_bb_overflow", NIC_BUFFER, OPTIONAL),
	LOST("port_rx_pm_trunc_bb_overflow", NIC_BUFFER, OPTIONAL),
	LOST("port_rx_pm_discard_vfifo_full", NIC_BUFFER, OPTIONAL),
	LOST("rx_frm_trunc", NIC_BUFFER, OPTIONAL),
	LOST("port_rx_nodesc_drops|rx_nodesc_drop_cnt|rx_nodesc_drops", RING, IN_DROPPED),
	LOST("rx_noskb_drops", ALLOCATION, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	{},
};

#define BROADCOM_QUEUE "[#]: rx_ucast_packets|[#]: rx_mcast_packets|[#]: rx_bcast_packets"
#define BROADCOM_PORT                                                      \
	{                                                                  \
		"rx_ucast_packets", "rx_mcast_packets", "rx_bcast_packets" \
	}

/* Saved text is the first's whose marker it has, so the vaguer ones come later. */
static const struct qc_nic nics[] = {
	{
		.driver = "ixgbe",
		.marker = "rx_no_dma_resources|rx_pkts_nic|fdir_miss|lsc_int",
		.packets = { "rx_packets" },
		.queue_packets = "rx_queue_#_packets",
		.counters = ixgbe,
		.prompt_count = true,
	},
	{
		.driver = "igb",
		.marker = "rx_queue_#_csum_err|rx_queue_#_alloc_failed",
		.packets = { "rx_packets" },
		.queue_packets = "rx_queue_#_packets",
		.counters = igb,
	},
	{
		.driver = "ice",
		.marker =
			"rx_dropped.nic|rx_crc_errors.nic|rx_unicast.nic|rx-dropped_pkts|rx_q-#_pkts",
		.queue_packets = "rx_queue_#_packets|rx_q-#_pkts",
		.counters = ice,
	},
	{
		.driver = "sfc",
		.marker = "port_rx_nodesc_drops|rx_nodesc_drop_cnt|rx_nodesc_drops|rx_noskb_drops",
		.queue_packets = "rx-#.rx_packets",
		.counters = sfc,
	},
	{
		.driver = "i40e",
		.marker =
			"port.rx_discards|port.rx_dropped|port.rx_crc_errors|rx-#.packets|rx-#.rx_bytes",
		.packets = { "rx_packets" },
		.queue_packets = "rx-#.packets|rx-#.rx_packets",
		.counters = i40e,
	},
	{
		.driver = "bnx2x",
		.marker =
			"rx_brb_discard|brb_discard|rx_mf_tag_discard|rx_skb_alloc_discard|[#]: rx_skb_alloc_discard",
		.packets = BROADCOM_PORT,
		.queue_packets = BROADCOM_QUEUE,
		.counters = bnx2x,
	},
	{
		.driver = "bnxt_en",
		.marker = "rx_total_ring_discards|rx_stat_discard|[#]: rx_errors|[#]: tx_discards",
		.queue_packets = BROADCOM_QUEUE,
		.counters = bnxt,
	},
	{
		.driver = "bnx2",
		.marker = "rx_fw_discards|rx_ftq_discards",
		.packets = BROADCOM_PORT,
		.counters = bnx2,
		.wraps32 = true,
		/* The driver's timer fetches rx_fw_discards once a second. */
		.lag_ms = 1100,
		.no_dpdk = "DPDK has no driver for bnx2",
	},
	{
		.driver = "bce",
		.packets = { "stat_IfHCInUcastPkts", "stat_IfHCInMulticastPkts",
			     "stat_IfHCInBroadcastPkts" },
		.counters = bce,
		.wraps32 = true,
	},
	{
		.driver = "mlx5_core",
		.marker = "rx_out_of_buffer|rx_discards_phy|rx_crc_errors_phy|rx#_wqe_err",
		.packets = { "rx_packets" },
		.queue_packets = "rx#_packets",
		.counters = mlx5,
		.no_dpdk = SHARES_PORT,
	},
	{
		.driver = "mlx4_en",
		.marker = "rx#_dropped|rx_alloc_pages|rx_novlan_packets",
		.packets = { "rx_packets" },
		.queue_packets = "rx#_packets",
		.counters = mlx4,
		.no_dpdk = SHARES_PORT,
	},
	{
		.driver = "virtio_net",
		.marker = "rx_queue_#_kicks|rx#_kicks",
		.queue_packets = "rx_queue_#_packets|rx#_packets",
		.counters = virtio_net,
		.drops_unseen =
			"virtio_net cannot see a full ring; look at the TX drops of the host's tap",
		.prompt_count = true,
	},
	{
		.driver = "veth",
		.marker = "peer_ifindex",
		.queue_packets = "rx_queue_#_xdp_packets",
		.counters = veth,
		.drops_unseen = "veth cannot see a full ring; look at the TX drops of its peer",
	},
	{
		.driver = "ena",
		.marker =
			"bw_in_allowance_exceeded|bw_out_allowance_exceeded|pps_allowance_exceeded|conntrack_allowance_exceeded|linklocal_allowance_exceeded|queue_#_rx_cnt",
		.queue_packets = "queue_#_rx_cnt",
		.counters = ena,
		.drops_unseen = "ena mixes the device's drops with the stack's in rx_dropped",
	},
	{
		.driver = "vmxnet3",
		.marker = "pkts rx OOB|pkts rx out of buf|ucast pkts rx|drv dropped rx total",
		.queue_packets = "ucast pkts rx|mcast pkts rx|bcast pkts rx",
		.counters = vmxnet3,
	},
};

const struct qc_nic *qc_nic_at(unsigned int index)
{
	return index < QC_ARRAY_SIZE(nics) ? &nics[index] : NULL;
}

const struct qc_nic *qc_nic_find(const char *driver)
{
	static const struct qc_nic other;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(nics); i++)
		if (!strcmp(nics[i].driver, driver))
			return &nics[i];
	return &other;
}
