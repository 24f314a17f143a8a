/* SPDX-License-Identifier: GPL-2.0 */
/* The counters of IEEE 802.3 and RMON, which ethtool's netlink has from Linux 5.13. */
#ifndef QC_SYS_ETHTOOL_GROUPS_H
#define QC_SYS_ETHTOOL_GROUPS_H

#include "base/stats.h"

/*
 * Adds those of bad frames that the driver has, named as by "ethtool -S --all-groups".
 * Any user may ask. Fails only for memory.
 */
int qc_ethtool_groups(struct qc_stats *stats, unsigned int ifindex);

#endif /* QC_SYS_ETHTOOL_GROUPS_H */
