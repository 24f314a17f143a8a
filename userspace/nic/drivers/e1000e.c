// SPDX-License-Identifier: GPL-2.0
/* Intel's gigabit NICs with one queue. */
#include "nic/entry.h"

NIC(e1000e) = {
	.driver = "e1000e",
	.irqs = { "*-rx-#" },
	.dpdk = { .name = "net_e1000_em", .counts_missed = true },
};
