/* SPDX-License-Identifier: GPL-2.0 */
/* A profile's call chains as a flame graph, and as folded stacks. */
#ifndef QC_CMD_PROFILE_FLAMEGRAPH_H
#define QC_CMD_PROFILE_FLAMEGRAPH_H

#include <stdio.h>

#include "cmd/profile/file.h"

/* Each fails only for memory. */
int qc_flamegraph_in_page(FILE *out, const struct qc_profile_file *file);

/* A whole SVG file, in which a click zooms. */
int qc_flamegraph_svg(FILE *out, const struct qc_profile_file *file);

/* A line for each chain: its names with ';' between them, and its weight. */
int qc_folded_stacks(FILE *out, const struct qc_profile_file *file);

#endif /* QC_CMD_PROFILE_FLAMEGRAPH_H */
