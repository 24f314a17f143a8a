/* SPDX-License-Identifier: GPL-2.0 */
/* What a profile of work and one of waits both say: where, when and of what. */
#ifndef QC_CMD_PROFILE_RUN_H
#define QC_CMD_PROFILE_RUN_H

#include "record/profile/profile.h"
#include "record/row.h"

#define QC_PROFILE_NOTES 12

/**
 * struct qc_profile_run - a zeroed one may be freed
 * @machine: where it was taken
 * @time_ns: when it ended, since 1970
 * @duration_ns: how long it took
 * @command: the one that was run, or ""
 * @stacks: the call chains
 * @note: what else a reader must know, up to the first NULL
 */
struct qc_profile_run {
	struct qc_machine machine;
	u64 time_ns;
	u64 duration_ns;
	char command[QC_SYMBOL_SIZE];
	struct qc_stacks stacks;
	const char *note[QC_PROFILE_NOTES];
};

/* @note is a literal or a qc_intern(). */
void qc_profile_note(struct qc_profile_run *run, const char *note);

/* The start of a document of that @type. qc_put_stacks() comes last. */
json_t *qc_profile_run_json(const struct qc_profile_run *run, const char *type);
void qc_get_profile_run(struct qc_profile_run *run, const json_t *json, const char **bad);

#endif /* QC_CMD_PROFILE_RUN_H */
