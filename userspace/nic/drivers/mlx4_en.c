// SPDX-License-Identifier: GPL-2.0
/* Mellanox's ConnectX-3. */
#include "nic/entry.h"

static const struct qc_nic_counter counters[] = {
	LOST("rx_crc_errors", WIRE),
	/* Old kernels repeat it in rx_over_errors and rx_missed_errors. */
	LOST("rx_fifo_errors", NIC),
	LOST("rx#_dropped", ALLOCATION, .flags = QC_OPTIONAL | QC_IN_DROPPED),
	HARMLESS("rx_xdp_drop|rx#_xdp_drop", XDP),
	{},
};

NIC(mlx4_en) = {
	.driver = "mlx4_en",
	.priority = 50,
	.marker = "rx#_dropped|rx_alloc_pages|rx_novlan_packets",
	.packets = { "rx_packets" },
	.queue_packets = "rx#_packets",
	.counters = counters,
	.no_dpdk = SHARES_PORT,
	.indicators = { [QC_PAUSES_SENT] = "tx_pause" },
	.irqs = { "mlx4-$", "mlx4-comp-$" },
	.dpdk = { .name = "net_mlx4" },
};
