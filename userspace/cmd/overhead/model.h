/* SPDX-License-Identifier: GPL-2.0 */
/* What a module or a setting costs: pairs of runs, without it and with it. */
#ifndef QC_CMD_OVERHEAD_MODEL_H
#define QC_CMD_OVERHEAD_MODEL_H

#include "base/json.h"
#include "record/row.h"

#define QC_MAX_PAIRS 100
#define QC_CONFIDENCE_PERCENT 95

/* A smaller difference is not called one, however narrow its interval. */
#define QC_LEAST_PERCENT 0.5

enum qc_side {
	QC_OFF,
	QC_ON,
	QC_NR_SIDES,
};

extern const char *const qc_side_names[QC_NR_SIDES];

/**
 * struct qc_overhead - a zeroed one may be freed
 * @module: its name, or "" if commands did the switching
 * @parameters: the module's
 * @cycles: per packet, of each run
 * @pairs: how many of each side; at least 2
 * @row: each side's run with the median cost
 * @module_bytes: the module's code and static data
 * @kernel_bytes: by how much switching on raised the kernel's allocations
 */
struct qc_overhead {
	char module[QC_NAME_SIZE];
	char parameters[256];
	double cycles[QC_NR_SIDES][QC_MAX_PAIRS];
	unsigned int pairs;
	struct qc_row row[QC_NR_SIDES];
	struct qc_figure module_bytes;
	struct qc_figure kernel_bytes;
};

/**
 * struct qc_difference - on less off, in cycles per packet
 * @mean: of each side
 * @cycles: the difference of those
 * @low: its confidence interval
 * @high: likewise
 * @percent: @cycles as a share of the cost when off
 * @why_none: why there is no measurable difference, or NULL if there is one
 * @caveat: what else differed between the sides, or NULL
 */
struct qc_difference {
	double mean[QC_NR_SIDES];
	double cycles;
	double low;
	double high;
	struct qc_figure percent;
	const char *why_none;
	const char *caveat;
};

struct qc_difference qc_overhead_difference(const struct qc_overhead *overhead);

void qc_overhead_free(struct qc_overhead *overhead);

json_t *qc_overhead_json(const struct qc_overhead *overhead);

/* Fills something zeroed, which needs freeing even if it was bad. */
void qc_get_overhead(struct qc_overhead *overhead, const json_t *json, const char **bad);

#endif /* QC_CMD_OVERHEAD_MODEL_H */
