// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "nic/nic.h"
#include "record/ledger/late.h"

void qc_ledger_mark_late(struct qc_ledger *sum, const char *driver, u64 ns)
{
	const struct qc_nic *nic = qc_nic_find(driver);
	const char *late = qc_nic_too_soon(nic, 0), *unseen = sum->unseen[QC_AT_RING];

	if (late && (!unseen || !strcmp(unseen, late)))
		sum->unseen[QC_AT_RING] = qc_nic_too_soon(nic, ns);
}
