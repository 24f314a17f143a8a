/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The latest snapshots, within a span of time and a limit on memory. They are
 * kept as text, which is far smaller: most of a histogram's buckets are empty.
 */
#ifndef QC_CMD_RECORD_HISTORY_H
#define QC_CMD_RECORD_HISTORY_H

#include <sys/queue.h>

#include "base/error.h"
#include "record/snapshot.h"

/**
 * struct qc_history - from qc_history_init()
 * @entries: oldest first
 * @span_ns: it reaches at least this far back from the newest
 * @limit: in bytes. The newest snapshot is kept whatever its size
 * @bytes: in use
 * @squeezed: @limit has cut @span_ns short
 */
struct qc_history {
	STAILQ_HEAD(, qc_history_entry) entries;
	u64 span_ns;
	size_t limit;
	size_t bytes;
	bool squeezed;
};

void qc_history_init(struct qc_history *history, u64 span_ns, size_t limit);
int qc_history_add(struct qc_history *history, const struct qc_snapshot *snapshot,
		   struct qc_error *err);

/*
 * Takes out the oldest: 1 with @snapshot filled, or 0 if there is none. The
 * machine and the TSC's rate are those of @like.
 */
int qc_history_take(struct qc_history *history, struct qc_snapshot *snapshot,
		    const struct qc_snapshot *like, struct qc_error *err);
void qc_history_free(struct qc_history *history);

#endif /* QC_CMD_RECORD_HISTORY_H */
