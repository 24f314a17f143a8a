/* SPDX-License-Identifier: GPL-2.0 */
/* A profile's call chains as a flame graph, and as folded stacks. */
#ifndef QC_CMD_PROFILE_FLAME_H
#define QC_CMD_PROFILE_FLAME_H

#include <stdio.h>

#include "cmd/profile/file.h"

/* Each fails only for memory. */
int qc_flame_in_page(FILE *out, const struct qc_profile_file *file);

/* A whole SVG file, in which a click zooms. */
int qc_flame_alone(FILE *out, const struct qc_profile_file *file);

/* A line for each chain: its names with ';' between them, and its weight. */
int qc_flame_folded(FILE *out, const struct qc_profile_file *file);

#endif /* QC_CMD_PROFILE_FLAME_H */
