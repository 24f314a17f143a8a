// SPDX-License-Identifier: GPL-2.0
/* Cisco's VIC. */
#include "nic/entry.h"

NIC(enic) = {
	.driver = "enic",
	.irqs = { "*-rx-#" },
	.dpdk = { .name = "net_enic", .counts_missed = true },
};
