/* SPDX-License-Identifier: GPL-2.0 */
/* CPU use from /proc/stat, which any user may read. */
#ifndef QC_SYS_CPUS_H
#define QC_SYS_CPUS_H

#include <stdio.h>

#include "record/parts/cpus.h"

/* They leave @cpus empty if there is no such text, and fail only for memory. */
int qc_cpus_parse(struct qc_cpus *cpus, FILE *stat);
int qc_cpus_read(struct qc_cpus *cpus);

#endif /* QC_SYS_CPUS_H */
