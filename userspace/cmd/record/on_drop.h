/* SPDX-License-Identifier: GPL-2.0 */
/* record --on-drop: which snapshots reach the output. */
#ifndef QC_CMD_RECORD_ON_DROP_H
#define QC_CMD_RECORD_ON_DROP_H

#include "cmd/record/history.h"
#include "cmd/record/output.h"

#define HISTORY_MIB 64

/**
 * struct on_drop - the first three are set, and the rest start zeroed
 * @history: what has not been written, and may yet be
 * @after_ns: how long to go on after a loss
 * @least: packets that one step must lose
 * @until: the clock's reading up to which snapshots are written
 * @written_ns: the same of the last one that was
 */
struct on_drop {
	struct qc_history history;
	u64 after_ns;
	u64 least;
	u64 until;
	u64 written_ns;
};

int on_drop_start(struct on_drop *trigger, const struct qc_snapshot *first, struct qc_error *err);
int on_drop_step(struct on_drop *trigger, struct output *output, const struct qc_snapshot *first,
		 const struct qc_snapshot *last, struct qc_error *err);

#endif /* QC_CMD_RECORD_ON_DROP_H */
