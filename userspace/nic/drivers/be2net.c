// SPDX-License-Identifier: GPL-2.0
/* Emulex's OneConnect. */
#include "nic/entry.h"

NIC(be2net) = {
	.driver = "be2net",
	.irqs = { "%-q#" },
};
