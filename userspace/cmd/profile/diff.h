/* SPDX-License-Identifier: GPL-2.0 */
/* Two profiles, function by function. */
#ifndef QC_CMD_PROFILE_DIFF_H
#define QC_CMD_PROFILE_DIFF_H

#include "cmd/profile/hotspots.h"

/**
 * struct qc_diff_line - one function in both
 * @function: the names, from either profile
 * @value: per packet, or in percent of the work, before and after
 * @noise: by how much sampling alone may make them differ
 */
struct qc_diff_line {
	struct qc_function function;
	double value[2];
	double noise;
};

/* Largest change first. free(@line) frees it. */
struct qc_profile_diff {
	QC_DECLARE_ARRAY(struct qc_diff_line, line, count);
	bool per_packet;
	struct qc_diff_line whole;
};

/* @pair is before and after. It fails only for memory, and then leaves nothing to free. */
int qc_profile_diff(struct qc_profile_diff *diff, const struct qc_hotspots *const *pair);

int qc_view_profile_diff(FILE *out, const struct qc_hotspots *const *pair, const char *const *names,
			 unsigned int top, bool json, struct qc_error *err);

#endif /* QC_CMD_PROFILE_DIFF_H */
