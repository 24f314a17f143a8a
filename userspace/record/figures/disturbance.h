/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Time in the polls that may not be theirs and could not be taken off, as when a
 * hypervisor or an emulator's host takes the CPU away.
 */
#ifndef QC_RECORD_FIGURES_DISTURBANCE_H
#define QC_RECORD_FIGURES_DISTURBANCE_H

#include "record/row.h"

/*
 * Fills QC_FIG_DISTURBED for @queues, which are some or all of those in @sum. A
 * cost that is known to be too high is then left out of @figure.
 */
void qc_disturbance_figures(struct qc_figure *figure, const struct qc_snapshot *sum,
			    const struct qc_queues *queues);

/* Why the cost in @figure may be set against no other, or NULL. */
const char *qc_disturbed(const struct qc_figure *figure);

#endif /* QC_RECORD_FIGURES_DISTURBANCE_H */
