/* SPDX-License-Identifier: GPL-2.0 */
/* What user space does with a histogram. */
#ifndef QC_RECORD_PARTS_HISTOGRAM_H
#define QC_RECORD_PARTS_HISTOGRAM_H

#include <qcycles/histogram.h>

#include "base/field.h"

/* Under "histograms", as pairs of a bucket's floor and its count. An empty one is left out. */
extern const struct qc_type qc_hist_type;

u64 qc_hist_total(const struct qc_hist *hist);
double qc_hist_middle(unsigned int bucket);

/* The middle of the bucket that holds the @percent-th percentile. */
struct qc_figure qc_hist_percentile(const struct qc_hist *hist, unsigned int percent);

#endif /* QC_RECORD_PARTS_HISTOGRAM_H */
