// SPDX-License-Identifier: GPL-2.0
/* Every driver that has no entry, and the names that many share. */
#include "nic/entry.h"

NIC(other) = {
	.driver = "",
	.indicators = { [QC_NO_MBUF] = "rx_mbuf_allocation_errors" },
	/* Those with a colon are FreeBSD's. */
	.irqs = { "*-TxRx-#", "*-rxtx-#", "*-rx-#", "*_rx-#", "*rx-#", "*_comp$", "*-comp-$",
		  "*:que #", "*:rxq#", "*:rx#", "*:q#" },
};
