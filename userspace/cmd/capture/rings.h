/* SPDX-License-Identifier: GPL-2.0 */
/* capmod's rings as the source of a capture, with all that is lost before them. */
#ifndef QC_CMD_CAPTURE_RINGS_H
#define QC_CMD_CAPTURE_RINGS_H

#include <qcycles/reader.h>

#include "cmd/capture/counts.h"
#include "cmd/capture/link.h"
#include "cmd/capture/upstream.h"

/* Starts zeroed. */
struct qc_rings {
	struct qc_reader *reader;
	struct qc_totals *totals;
	struct qc_upstream upstream[QC_RING_MAX_PORTS];
	struct qc_link_watch link[QC_RING_MAX_PORTS];
	struct qc_ring_counts *counts;
	u64 start;
	u64 upstream_due;
	bool running;
};

/* Adds the ports to @totals. Follow with qc_rings_close(), even on failure. */
int qc_rings_open(struct qc_rings *rings, const struct qc_reader_options *options,
		  struct qc_totals *totals, struct qc_error *err);
int qc_rings_start(struct qc_rings *rings, struct qc_error *err);

/* Brings the totals up to date; a qc_writer_options.refresh. */
void qc_rings_refresh(void *rings);

/* Leaves its part of the totals final, and the last records in the rings. */
void qc_rings_stop(struct qc_rings *rings);
void qc_rings_close(struct qc_rings *rings);

#endif /* QC_CMD_CAPTURE_RINGS_H */
