/* SPDX-License-Identifier: GPL-2.0 */
/* What no counter shows: frames that never came, or that an upper device never got. */
#ifndef QC_CMD_CAPTURE_LINK_H
#define QC_CMD_CAPTURE_LINK_H

#include "cmd/capture/counts.h"
#include "record/links.h"

/* Starts zeroed. */
struct qc_link_watch {
	struct qc_link_states last;
	struct qc_link_states sum;
};

/* The first reading is the start. What it finds goes to @port. */
void qc_link_watch_read(struct qc_link_watch *watch, unsigned int ifindex,
			struct qc_totals_port *port);
void qc_link_watch_free(struct qc_link_watch *watch);

#endif /* QC_CMD_CAPTURE_LINK_H */
