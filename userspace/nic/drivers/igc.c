// SPDX-License-Identifier: GPL-2.0
/* Intel's 2.5 Gb/s NICs. */
#include "nic/entry.h"

NIC(igc) = {
	.driver = "igc",
	.irqs = { "*-TxRx-#", "*-rx-#" },
	/* This reports RQDPC only for a queue that has been mapped to a counter. */
	.dpdk = { .name = "net_igc", .counts_missed = true, .hides_early_drops = true },
};
