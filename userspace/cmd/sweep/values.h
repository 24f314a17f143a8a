/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_CMD_SWEEP_VALUES_H
#define QC_CMD_SWEEP_VALUES_H

#include "record/sweep/sweep.h"

/* The values to try: rising, and none twice. */
struct qc_values {
	unsigned int value[QC_MAX_STEPS];
	unsigned int count;
};

/* Reads a list such as "1,2,4-6", given to --@option, of numbers from @least. */
int qc_values_parse(struct qc_values *values, const char *text, const char *option,
		    unsigned int least, struct qc_error *err);

/* 1, 2, 4 and so on, and then @most. */
void qc_values_doubling(struct qc_values *values, unsigned int most);

#endif /* QC_CMD_SWEEP_VALUES_H */
