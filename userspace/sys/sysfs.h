/* SPDX-License-Identifier: GPL-2.0 */
/* The small files of /sys and /proc, as values that may be not measured. */
#ifndef QC_SYS_SYSFS_H
#define QC_SYS_SYSFS_H

#include "record/parts/platform.h"

/*
 * The number that the file starts with. If there is none, or it is negative,
 * the reason is @absent.
 */
struct qc_value qc_sysfs_number(const char *path, const char *absent);

/* The sum of numbers with commas between them. */
struct qc_value qc_sysfs_sum(const char *path, const char *absent);

/* How many bits are set in a mask such as "00ff,00000001". */
struct qc_value qc_sysfs_mask_weight(const char *path, const char *absent);

struct qc_cpu_list {
	bool has[QC_MAX_CPUS];
	struct qc_value count;
	unsigned int first;
	unsigned int end; /* one past the last */
};

/* Reads a list such as "0-3,8". One that cannot be read is empty. */
void qc_sysfs_list(struct qc_cpu_list *list, const char *path, const char *absent);

#endif /* QC_SYS_SYSFS_H */
