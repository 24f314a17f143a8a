/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A log-linear histogram. Values below 32 have a bucket each. Above that, each
 * power of two has 16, so a bucket's middle is within 3.2% of all it holds.
 */
#ifndef QCYCLES_HISTOGRAM_H
#define QCYCLES_HISTOGRAM_H

#include <qcycles/base.h>

#define QC_HIST_SUB_BITS 4
#define QC_HIST_SUB ((u32)1 << QC_HIST_SUB_BITS)
#define QC_HIST_BITS 36
/* Larger values count as this one. */
#define QC_HIST_MAX ((1ULL << QC_HIST_BITS) - 1)
#define QC_HIST_BUCKETS ((QC_HIST_BITS - QC_HIST_SUB_BITS + 1) * QC_HIST_SUB)

struct qc_hist {
	u64 bucket[QC_HIST_BUCKETS];
};

static __always_inline unsigned int qc_hist_index(u64 value)
{
	unsigned int shift;

	if (value > QC_HIST_MAX)
		value = QC_HIST_MAX;
	shift = 63 - __builtin_clzll(value | QC_HIST_SUB) - QC_HIST_SUB_BITS;
	return shift * QC_HIST_SUB + (value >> shift);
}

/* The least value of a bucket; also defined one past the last bucket. */
static inline u64 qc_hist_floor(unsigned int index)
{
	u64 mantissa = QC_HIST_SUB + index % QC_HIST_SUB;

	if (index < QC_HIST_SUB)
		return index;
	return mantissa << (index / QC_HIST_SUB - 1);
}

static __always_inline void qc_hist_add(struct qc_hist *hist, u64 value, u64 weight)
{
	hist->bucket[qc_hist_index(value)] += weight;
}

#endif /* QCYCLES_HISTOGRAM_H */
