/* SPDX-License-Identifier: GPL-2.0 */
/* What a port loses before capmod sees it: in the NIC, the driver or a backlog. */
#ifndef QC_CMD_CAPTURE_UPSTREAM_H
#define QC_CMD_CAPTURE_UPSTREAM_H

#include "cmd/capture/counts.h"
#include "record/snapshot.h"

/* Starts zeroed. It goes by index, since an interface may be renamed. */
struct qc_upstream {
	unsigned int ifindex;
	struct qc_snapshot last;
	struct qc_ledger sum;
};

/* Counts from now. What cannot be read goes to @port->drops_unseen. */
void qc_upstream_begin(struct qc_upstream *upstream, unsigned int ifindex,
		       struct qc_totals_port *port);
void qc_upstream_read(struct qc_upstream *upstream, struct qc_totals_port *port);
void qc_upstream_free(struct qc_upstream *upstream);

#endif /* QC_CMD_CAPTURE_UPSTREAM_H */
