// SPDX-License-Identifier: GPL-2.0
/* VMware's NIC. Its names have spaces, and it repeats them for each queue. */
#include "nic/entry.h"

static const struct qc_nic_counter counters[] = {
	LOST("pkts rx err", WIRE),
	LOST("pkts rx OOB|pkts rx out of buf", RING),
	FAILURES("rx buf alloc fail", ALLOCATION),
	LOST("drv dropped rx total", DRIVER, IN_DROPPED),
	HARMLESS("xdp drops", XDP),
	{},
};

static const char *const spaced_names[] = {
	"Rx Queue#",
	"Tx Queue#",
	"ucast pkts rx",
	"mcast pkts rx",
	"bcast pkts rx",
	"ucast bytes rx",
	"pkts rx OOB",
	"pkts rx out of buf",
	"pkts rx err",
	"drv dropped rx total",
	"rx buf alloc fail",
	"ring full",
	"ucast pkts tx",
	"fcs",
	"err",
	NULL,
};

NIC(vmxnet3) = {
	.driver = "vmxnet3",
	.priority = 10,
	.marker = "pkts rx OOB|pkts rx out of buf|ucast pkts rx|drv dropped rx total",
	/* They have no number: they belong to the last "Rx Queue#" line. */
	.queue_packets = "ucast pkts rx|mcast pkts rx|bcast pkts rx",
	.counters = counters,
	.spaced_names = spaced_names,
	.irqs = { "*-rxtx-#", "*-rx-#" },
	.dpdk = { .name = "net_vmxnet3", .counts_missed = true },
};
