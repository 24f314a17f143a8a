/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An upper device, such as a bond, bridge, VLAN or macvlan, has no rings and no
 * polls. Its packets are received, and lost, by the ports beneath it.
 */
#ifndef QC_SOURCE_BENEATH_H
#define QC_SOURCE_BENEATH_H

#include "record/snapshot.h"
#include "sys/link.h"

/*
 * Fills @ports, which starts zeroed and needs freeing, with those beneath @name. It is
 * left empty where @name itself is to be watched: if it stands on nothing that is in
 * sight, or if capmod times a handler on it.
 */
int qc_find_beneath(struct qc_links *ports, const char *name, struct qc_error *err);

/* As in "eth2 and eth3". */
const char *qc_port_names(const struct qc_links *ports);

/* The one port beneath @name, or else @name; NULL on failure. */
const char *qc_sole_port(const char *name, struct qc_error *err);

/* The same for a command that cannot take several. It tells the user. */
const char *qc_only_port(const char *name, struct qc_error *err);

/* For an upper device, a clause such as "bond0 stands on eth2 and eth3"; else NULL. */
const char *qc_stands_where(const struct qc_link *link);

/*
 * Gives the snapshot of the upper device @link the NIC's lines of each port beneath it,
 * in place of its own, and adds those ports to its links.
 */
int qc_beneath_read(struct qc_snapshot *snapshot, const struct qc_link *link, struct qc_error *err);

#endif /* QC_SOURCE_BENEATH_H */
