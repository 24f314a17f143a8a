/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling machines apart without naming them. A pseudonym is a hash of the host
 * name under a key that only that machine has, so trying names does not undo it.
 */
#ifndef QC_RECORD_PRIVACY_HOST_H
#define QC_RECORD_PRIVACY_HOST_H

#include "record/snapshot.h"

/* For qc_machine's @host_key. "" on a machine without a machine ID. */
void qc_own_host_key(char key[QC_HOST_KEY_SIZE]);

bool qc_is_pseudonym(const char *host);

/* @key is "" if the file has none. A pseudonym, or no name, stays as it is. */
void qc_host_pseudonym(char pseudonym[QC_NAME_SIZE], const char *host, const char *key);

/* For the machine that this runs on, whose clones it can then be told from. */
void qc_hide_own_host(struct qc_machine *machine);

/* Each may have a name or a pseudonym. */
bool qc_same_host(const struct qc_machine *a, const struct qc_machine *b);

/* Why two hosts that are not known to be the same still may be, or NULL. */
const char *qc_host_doubt(const struct qc_machine *a, const struct qc_machine *b);

#endif /* QC_RECORD_PRIVACY_HOST_H */
