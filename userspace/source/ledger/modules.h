/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of kernel modules that read a port. Both fail only for memory. */
#ifndef QC_SOURCE_LEDGER_MODULES_H
#define QC_SOURCE_LEDGER_MODULES_H

#include "record/ledger/ledger.h"
#include "source/drops/members.h"

int qc_hooks_read(struct qc_ledger *ledger, const struct qc_members *members);
int qc_capmod_losses_read(struct qc_ledger *ledger, const struct qc_members *members);

#endif /* QC_SOURCE_LEDGER_MODULES_H */
