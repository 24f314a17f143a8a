// SPDX-License-Identifier: GPL-2.0
/* Mellanox's ConnectX-4 and later. */
#include "nic/entry.h"

static const struct qc_nic_counter counters[] = {
	LOST("rx_crc_errors_phy", WIRE),
	LOST("rx_discards_phy", NIC_BUFFER, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	LOST("rx_out_of_buffer", RING, IN_DROPPED),
	FAILURES("rx_buff_alloc_err|rx#_buff_alloc_err", ALLOCATION),
	LOST("rx_wqe_err|rx#_wqe_err", DRIVER, OPTIONAL),
	HARMLESS("rx_xdp_drop|rx#_xdp_drop", XDP),
	{},
};

NIC(mlx5_core) = {
	.driver = "mlx5_core",
	.priority = 60,
	.marker = "rx_out_of_buffer|rx_discards_phy|rx_crc_errors_phy|rx#_wqe_err",
	.packets = { "rx_packets" },
	.queue_packets = "rx#_packets",
	.counters = counters,
	.no_dpdk = SHARES_PORT,
	.indicators = { [QC_PAUSES_SENT] = "tx_pause_ctrl_phy" },
	.irqs = { "mlx5_comp#" },
	.irqs_name_device = true,
	.dpdk = { .name = "mlx5_pci" },
};
