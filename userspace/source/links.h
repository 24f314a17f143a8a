/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a snapshot's links, and what follows from them for its ledger. */
#ifndef QC_SOURCE_LINKS_H
#define QC_SOURCE_LINKS_H

#include "record/links.h"
#include "sys/link.h"

/**
 * struct qc_links_source - starts zeroed, but for the first two
 * @is_upper: the device that is watched is an upper one
 * @named: the upper device that it is watched for, or NULL
 * @last: as last read
 * @packets: of the ports beneath, since the first reading. They may come and go
 */
struct qc_links_source {
	bool is_upper;
	const char *named;
	struct qc_link_states last;
	u64 packets;
};

/* NULL for want of memory. */
struct qc_link_state *qc_link_states_put(struct qc_link_states *links, const struct qc_link *link);

/* The port and the NIC's lines are in @snapshot by now, and the rest of the ledger is not. */
int qc_links_source_read(struct qc_links_source *source, struct qc_snapshot *snapshot,
			 struct qc_error *err);

/* Once the ledger is whole: a reader that gets no frames has not lost 0. */
void qc_mark_blinded(struct qc_snapshot *snapshot);

#endif /* QC_SOURCE_LINKS_H */
