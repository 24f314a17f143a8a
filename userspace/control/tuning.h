/* SPDX-License-Identifier: GPL-2.0 */
/* Setting what a sweep varies: all axes but QC_AXIS_LCORES. */
#ifndef QC_CONTROL_TUNING_H
#define QC_CONTROL_TUNING_H

#include "base/json.h"
#include "record/sweep/sweep.h"

struct qc_range {
	unsigned int now;
	unsigned int most;
};

/* Fails if the driver does not have the setting. */
int qc_tuning_get(struct qc_range *range, const char *interface, enum qc_axis axis,
		  struct qc_error *err);

/* The driver may round @value, and may reset the link. */
int qc_tuning_set(const char *interface, enum qc_axis axis, unsigned int value,
		  struct qc_error *err);

/*
 * After a reset, puts back in force what the saved @port had, as far as it fits.
 * The RSS table needs the @same_queues that it was saved with.
 */
void qc_tuning_keep_choices(const json_t *port, bool same_queues, bool own_coalescing);

/*
 * The first sends each interrupt to the CPU that it had. The second takes over what
 * that returned, and says whether another program has moved one since.
 */
json_t *qc_tuning_hold_irqs(const json_t *port);
bool qc_tuning_irqs_moved(const json_t *port, json_t *held);

#endif /* QC_CONTROL_TUNING_H */
