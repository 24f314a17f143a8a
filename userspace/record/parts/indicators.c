// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "nic/nic.h"
#include "record/parts/indicators.h"

/* A driver may have thousands of counters, so only those that rose are looked up. */
int qc_indicators_add(struct qc_stats *sum, const struct qc_stats *first,
		      const struct qc_stats *last)
{
	unsigned int i;

	for (i = 0; i < last->count && i < first->count; i++) {
		const struct qc_stat *now = &last->stat[i];
		const struct qc_stat *then = &first->stat[i];
		struct qc_stat *total;

		if (now->n <= then->n || !qc_nic_is_indicator(now->name) ||
		    strcmp(now->name, then->name))
			continue;
		total = qc_stats_find(sum, now->name) ?: qc_stats_add(sum, now->name, 0);
		if (!total)
			return -1;
		total->n += now->n - then->n;
	}
	return 0;
}
