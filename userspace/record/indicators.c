// SPDX-License-Identifier: GPL-2.0
#include "base/text.h"
#include "record/indicators.h"

static const struct {
	enum qc_indicator indicator;
	const char *name;
} names[] = {
	{ QC_INDICATOR_PAUSES_SENT, "tx_flow_control_xoff" },
	{ QC_INDICATOR_PAUSES_SENT, "tx_xoff_frames" },
	{ QC_INDICATOR_PAUSES_SENT, "port.link_xoff_tx" },
	{ QC_INDICATOR_PAUSES_SENT, "link_xoff_tx.nic" },
	{ QC_INDICATOR_PAUSES_SENT, "tx_pause_ctrl_phy" },
	{ QC_INDICATOR_PAUSES_SENT, "tx_pause_frames" },
	{ QC_INDICATOR_PAUSES_SENT, "port_tx_pause" },
	{ QC_INDICATOR_PAUSES_SENT, "tx_pause" },
	{ QC_INDICATOR_PAUSES_SENT, "stat_OutXoffSent" },
	{ QC_INDICATOR_BROADCASTS, "rx_bcast_packets" },
	{ QC_INDICATOR_STEERED, "fdir_match" },
	{ QC_INDICATOR_STEERED, "port.fdir_atr_match" },
	{ QC_INDICATOR_NO_MBUF, "rx_mbuf_allocation_errors" },
};

const struct qc_stat *qc_indicator(const struct qc_stats *nic, enum qc_indicator indicator)
{
	const struct qc_stat *stat = NULL;
	size_t i;

	for (i = 0; !stat && i < QC_ARRAY_SIZE(names); i++)
		if (names[i].indicator == indicator)
			stat = qc_stats_find(nic, names[i].name);
	return stat;
}

static bool is_indicator(const char *name)
{
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(names); i++)
		if (!strcmp(names[i].name, name))
			return true;
	return false;
}

/* A driver may have thousands of counters, so only those that rose are looked up. */
int qc_indicators_add(struct qc_stats *sum, const struct qc_stats *first,
		      const struct qc_stats *last)
{
	unsigned int i;

	for (i = 0; i < last->count && i < first->count; i++) {
		const struct qc_stat *now = &last->stat[i];
		const struct qc_stat *then = &first->stat[i];
		struct qc_stat *total;

		if (now->n <= then->n || !is_indicator(now->name) || strcmp(now->name, then->name))
			continue;
		total = qc_stats_find(sum, now->name) ?: qc_stats_add(sum, now->name, 0);
		if (!total)
			return -1;
		total->n += now->n - then->n;
	}
	return 0;
}
