/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the links that a snapshot is about were up. */
#ifndef QC_RECORD_LINKS_H
#define QC_RECORD_LINKS_H

#include "record/snapshot.h"

#define QC_MAX_LINKS 1100 /* a bridge takes 1,023 ports */

#define QC_LINK_IS_DOWN "the link is down"
#define QC_LINK_WAS_DOWN "the link was down for a time"

#define qc_for_each_state(one, links) \
	for ((one) = (links)->state; (one) != (links)->state + (links)->count; (one)++)

extern const struct qc_field qc_link_state_fields[];

static inline bool qc_link_is_down(const struct qc_link_state *state)
{
	return !state->up || !state->carrier;
}

struct qc_link_state *qc_link_states_find(const struct qc_link_states *links, const char *name);
void qc_link_states_free(struct qc_link_states *links);

/* Adds one step of an interval. Fails only for memory. */
int qc_link_states_add(struct qc_link_states *sum, const struct qc_link_states *first,
		       const struct qc_link_states *last);

/* A literal that says why frames may not have arrived between two readings, or NULL. */
const char *qc_link_fault(const struct qc_link_states *first, const struct qc_link_states *last);

/* Of an interval's: as in "has no carrier", or NULL if it was up throughout. */
const char *qc_link_trouble(const struct qc_link_state *sum);

/* Whether @loss is of a packet socket or hook that waits for frames of @port, one of @links. */
bool qc_listens_to(const struct qc_loss *loss, const struct qc_link_states *links,
		   const char *port);

/* The snapshot's driver, or that of a port beneath which reports its drops less often. */
const char *qc_slowest_driver(const struct qc_snapshot *snapshot);

/* Whether the snapshot is of a bond, bridge, VLAN or the like. */
bool qc_is_of_upper(const struct qc_snapshot *snapshot);

/* The device that was named, if the snapshot is of a port beneath it; or NULL. */
const char *qc_named_upper(const struct qc_snapshot *snapshot);

#endif /* QC_RECORD_LINKS_H */
