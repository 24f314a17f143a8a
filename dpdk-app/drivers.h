/* SPDX-License-Identifier: GPL-2.0 */
/* What ethdev does not say about a driver, from reading DPDK 22.11's. */
#ifndef DPDK_CAP_DRIVERS_H
#define DPDK_CAP_DRIVERS_H

#include <rte_ethdev.h>

#include "nic/nic.h"

#define driver_counts_missed(info) (qc_nic_find_dpdk((info)->driver_name)->dpdk.counts_missed)
#define driver_drops_in_q_errors(info) \
	(qc_nic_find_dpdk((info)->driver_name)->dpdk.drops_in_q_errors)

#endif /* DPDK_CAP_DRIVERS_H */
