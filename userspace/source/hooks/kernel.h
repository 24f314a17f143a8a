/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel port: the core, capmod and the NIC, in one snapshot. */
#ifndef QC_SOURCE_HOOKS_KERNEL_H
#define QC_SOURCE_HOOKS_KERNEL_H

#include "base/error.h"
#include "record/snapshot.h"
#include "sys/link.h"

/*
 * Fills @snapshot, which is not freed first, and changes nothing. Fails if
 * neither module is on the port, and then leaves nothing to free.
 */
int qc_kernel_read(struct qc_snapshot *snapshot, const char *interface, struct qc_error *err);

/* In a few words, why the above would measure nothing; or NULL if it would. */
const char *qc_kernel_unusable(const char *interface);

/* The part that needs no module: the MTU, the NIC's counters and the drops. */
int qc_kernel_read_nic(struct qc_snapshot *snapshot, const struct qc_link *link,
		       struct qc_error *err);

#endif /* QC_SOURCE_HOOKS_KERNEL_H */
