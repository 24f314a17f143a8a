/* SPDX-License-Identifier: GPL-2.0 */
/* Who calls a function, and whom it calls. */
#ifndef QC_CMD_PROFILE_CALLERS_H
#define QC_CMD_PROFILE_CALLERS_H

#include "record/profile/profile.h"

/*
 * Makes both for the functions called @name, each entry with the weight that
 * goes that way. Their own work is the callee "". It fails only for memory, and
 * then leaves nothing to free.
 */
int qc_find_calls(struct qc_profile *callers, struct qc_profile *callees,
		  const struct qc_stacks *stacks, const char *name);

#endif /* QC_CMD_PROFILE_CALLERS_H */
