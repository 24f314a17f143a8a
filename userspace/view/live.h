/* SPDX-License-Identifier: GPL-2.0 */
/* What top says, for both its screen and its plain lines. */
#ifndef QC_VIEW_LIVE_H
#define QC_VIEW_LIVE_H

#include <stdio.h>

#include "base/remarks.h"
#include "record/live.h"

#define QC_BY_QUEUE (-1)

/**
 * struct qc_live_order - which queues are listed, and how
 * @by: an enum qc_figure_id, or QC_BY_QUEUE. Costs and rates go largest first
 * @reverse: the other way round
 * @idle: idle queues too
 */
struct qc_live_order {
	int by;
	bool reverse;
	bool idle;
};

struct qc_live_list {
	const struct qc_live_line *line[QC_MAX_QUEUES];
	unsigned int count;
	unsigned int folded;
};

void qc_live_list(struct qc_live_list *list, const struct qc_live *live,
		  const struct qc_live_order *order);

#define QC_SHORT_SIZE 24

/* In @width characters, which is 4 or more: "8.5", "1820", "12k", "1.23M". */
const char *qc_short_number(char text[QC_SHORT_SIZE], double x, int width);

#define QC_SENTENCE_SIZE (QC_INTERN_SIZE + QC_NAME_SIZE)

void qc_live_clock(char text[QC_SHORT_SIZE], const struct qc_live *live);
void qc_live_headroom(char text[QC_SENTENCE_SIZE], const struct qc_live *live);

/* The busiest CPUs. */
void qc_live_cpus(char text[QC_SENTENCE_SIZE], const struct qc_live *live);

/* What a reader must know, and the reasons for what is not measured. */
void qc_live_notes(struct qc_remarks *notes, const struct qc_live *live);

/* One step as plain lines, and as one line of JSON. Both flush. */
int qc_view_live(FILE *out, const struct qc_live *live, const struct qc_live_order *order,
		 struct qc_error *err);
int qc_view_live_json(FILE *out, const struct qc_live *live, struct qc_error *err);

#endif /* QC_VIEW_LIVE_H */
