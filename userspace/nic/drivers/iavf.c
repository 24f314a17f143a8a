// SPDX-License-Identifier: GPL-2.0
/* Virtual functions of Intel's 700 and 800 series. It was once called i40evf. */
#include "nic/entry.h"

NIC(iavf) = {
	.driver = "iavf",
	.irqs = { "iavf-*-TxRx-#", "iavf-*-rx-#", "i40evf-*-TxRx-#", "i40evf-*-rx-#" },
	.dpdk = { .name = "net_iavf", .counts_missed = true },
};
