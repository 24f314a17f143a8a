/* SPDX-License-Identifier: GPL-2.0 */
/* /proc/net/softnet_stat, over all CPUs. */
#ifndef QC_SYS_SOFTNET_H
#define QC_SYS_SOFTNET_H

#include "base/value.h"

enum qc_softnet_column {
	QC_SOFTNET_PROCESSED,
	QC_SOFTNET_DROPPED,
};

/* Modulo 2^32. Any thread may call it. */
struct qc_value qc_softnet_sum(enum qc_softnet_column column);

#endif /* QC_SYS_SOFTNET_H */
