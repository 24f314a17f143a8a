/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a DPDK program has a driver for a NIC that it has not been given yet. */
#ifndef QC_CONTROL_PMD_H
#define QC_CONTROL_PMD_H

#include <sys/types.h>

#include "base/error.h"

/* @process has started EAL, and so loaded its drivers. */
int qc_pmd_check(pid_t process, const char *address, struct qc_error *err);

#endif /* QC_CONTROL_PMD_H */
