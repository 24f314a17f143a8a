/* SPDX-License-Identifier: GPL-2.0 */
/* What a change would destroy, and a restore could not bring back. */
#ifndef QC_CONTROL_IRREVERSIBLE_H
#define QC_CONTROL_IRREVERSIBLE_H

#include "base/json.h"

/*
 * Each appends names to the array @destroyed. A setting of the saved @port that is
 * among them is marked, so that its absence is no failure of the restore.
 */
void qc_rebind_destroys(json_t *destroyed, json_t *port);
void qc_queue_change_destroys(json_t *destroyed, json_t *port);

#endif /* QC_CONTROL_IRREVERSIBLE_H */
