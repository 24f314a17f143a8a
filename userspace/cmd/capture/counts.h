/* SPDX-License-Identifier: GPL-2.0 */
/* What became of each frame of a capture. */
#ifndef QC_CMD_CAPTURE_COUNTS_H
#define QC_CMD_CAPTURE_COUNTS_H

#include <qcycles/ring.h>

#include "base/json.h"
#include "base/stats.h"
#include "record/ledger/ledger.h"

/* A frame that reached a queue has exactly one. */
enum qc_fate {
	QC_FATE_WRITTEN,
	QC_FATE_MERGED, /* inside a written packet, besides its first frame */
	QC_FATE_FILTERED,
	QC_FATE_AFTER_LIMIT, /* it came when the capture had all that was asked for */
	QC_FATE_RING_FULL, /* this and the rest are losses */
	QC_FATE_UNWRITTEN, /* the disk was full, or the pipe closed */
	QC_NR_FATES,
};

extern const char *const qc_fate_names[QC_NR_FATES];

struct qc_fates {
	u64 n[QC_NR_FATES];
};

/**
 * struct qc_totals_port - one interface
 * @name: its name
 * @queue: by number
 * @nr_queues: how many it can have
 * @active_queues: how many it has now
 * @drops: frames lost before they reached a queue, by reason. No frame is in two
 * @drops_unseen: why @drops misses some losses, or NULL
 * @lag_ms: how late the NIC may report @drops
 * @link_down: at some time, so that frames may not have arrived
 * @carrier_changes: since the start
 * @blinded: the other readers that the driver path has kept the frames from
 * @gone: it vanished during the capture
 */
struct qc_totals_port {
	char name[QC_NAME_SIZE];
	struct qc_fates *queue;
	unsigned int nr_queues;
	unsigned int active_queues;
	struct qc_stats drops;
	const char *drops_unseen;
	unsigned int lag_ms;
	bool link_down;
	struct qc_value carrier_changes;
	struct qc_ledger blinded;
	bool gone;
};

/* Starts zeroed. @path and @environment are names from record/snapshot.h. */
struct qc_totals {
	struct qc_totals_port port[QC_RING_MAX_PORTS];
	unsigned int nr_ports;
	const char *path;
	const char *environment;
	double seconds;
	u64 files;
	u64 file_bytes;
};

/* All of its queues start active. NULL if memory or the ports have run out. */
struct qc_totals_port *qc_totals_add_port(struct qc_totals *totals, const char *name,
					  unsigned int queues);
void qc_totals_free(struct qc_totals *totals);

u64 qc_fates_received(const struct qc_fates *fates);
u64 qc_fates_lost(const struct qc_fates *fates);

struct qc_fates qc_totals_port_fates(const struct qc_totals_port *port);
u64 qc_totals_port_drops(const struct qc_totals_port *port);
struct qc_fates qc_totals_fates(const struct qc_totals *totals);
u64 qc_totals_drops(const struct qc_totals *totals);

/* As in "the link was down for a time", or NULL. */
const char *qc_totals_link_fault(const struct qc_totals_port *port);

/* All the reasons why frames may be missing from the port's counts, or NULL. */
const char *qc_totals_unseen(const struct qc_totals_port *port);

/* Whether a summary has a line for it. */
bool qc_totals_shows(const struct qc_totals_port *port, unsigned int queue);

json_t *qc_totals_json(const struct qc_totals *totals);

#endif /* QC_CMD_CAPTURE_COUNTS_H */
