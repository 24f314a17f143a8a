/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a profile, for a time or while a command runs. */
#ifndef QC_CMD_PROFILE_MEASURE_H
#define QC_CMD_PROFILE_MEASURE_H

#include "cmd/profile/file.h"
#include "cmd/profile/sampling.h"

/**
 * struct profile_plan - what to take
 * @waits: a profile of waits, which has no @sampling
 * @sampling: what to sample on, and whose packets to count
 * @command: its words, up to a NULL; the first is NULL if there is none
 * @limit_ns: when to stop, or 0 for the end of the command
 * @json: standard output is not for the command
 * @redactor: or NULL, to keep what is private
 */
struct profile_plan {
	bool waits;
	struct qc_sampling_options sampling;
	const char *const *command;
	u64 limit_ns;
	bool json;
	struct qc_redactor *redactor;
};

/* Fills the zeroed @file. Ctrl-C ends it early, and is no failure. */
int profile_measure(struct qc_profile_file *file, const struct profile_plan *plan,
		    struct qc_error *err);

#endif /* QC_CMD_PROFILE_MEASURE_H */
