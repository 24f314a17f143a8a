/* SPDX-License-Identifier: GPL-2.0 */
/* Putting back what the journal holds. */
#ifndef QC_CONTROL_RESTORE_H
#define QC_CONTROL_RESTORE_H

#include "control/change.h"

/* The journal's "version". */
#define QC_JOURNAL_VERSION 2

/*
 * Afterwards there is no journal: it is deleted, or postponed. With @late, the run
 * that wrote it is over, and others have had the machine since.
 */
int qc_restore(const struct qc_change *change, bool late, struct qc_error *err);

/* "a, b and 3 more", of an array of names. */
const char *qc_list_names(const json_t *names);

#endif /* QC_CONTROL_RESTORE_H */
