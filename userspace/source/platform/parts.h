/* SPDX-License-Identifier: GPL-2.0 */
/* The readers behind source/platform/platform.h. Those that return fail for memory. */
#ifndef QC_SOURCE_PLATFORM_PARTS_H
#define QC_SOURCE_PLATFORM_PARTS_H

#include <limits.h>

#include "record/parts/platform.h"

/**
 * struct qc_whereabouts - where the kernel describes one interface
 * @root: what /sys and /proc are under: "", unless this is a test
 * @name: the interface
 * @driver: its driver
 * @net: its directory; an empty place if /sys is another namespace's
 * @device: that of the function on the bus, or ""
 */
struct qc_whereabouts {
	const char *root;
	const char *name;
	const char *driver;
	char net[PATH_MAX];
	char device[PATH_MAX];
};

/* NUMA node, PCIe link, IOMMU and VFs. */
void qc_platform_bus(struct qc_platform *platform, const struct qc_whereabouts *where);

/* The limits, RSS and steering, through ethtool. */
int qc_platform_nic(struct qc_platform *platform, const char *interface);

/* The interrupt of each queue that @platform has a row for. */
void qc_platform_irqs(struct qc_platform *platform, const struct qc_whereabouts *where);

/* The number in a receive interrupt's @name, which the driver's irq_order explains; or -1. */
int qc_irq_queue(const char *name, const char *interface);

/* What changes only when a CPU comes or goes. @platform starts zeroed. */
int qc_platform_topology(struct qc_platform *platform, const char *root);

/* Clocks, idle states and counters. The interrupts are in @platform by now. */
void qc_platform_cpus(struct qc_platform *platform, const char *root);

#endif /* QC_SOURCE_PLATFORM_PARTS_H */
