// SPDX-License-Identifier: GPL-2.0
/* The flow steering rules of "ethtool -N". ixgbe deletes them whenever it closes. */
#include <errno.h>
#include <stdlib.h>

#include "control/port/kinds.h"
#include "sys/ethtool.h"

/* NULL, with errno, on failure. A driver without rules has a count of 0. */
static struct ethtool_rxnfc *list_rules(const char *interface, bool *numbers_them)
{
	struct ethtool_rxnfc count = { .cmd = ETHTOOL_GRXCLSRLCNT }, *list;

	if (qc_ethtool(interface, &count))
		memset(&count, 0, sizeof(count));
	*numbers_them = count.data & RX_CLS_LOC_SPECIAL;
	list = calloc(1, sizeof(*list) + count.rule_cnt * sizeof(u32));
	if (!list || !count.rule_cnt)
		return list;
	list->cmd = ETHTOOL_GRXCLSRLALL;
	list->rule_cnt = count.rule_cnt;
	if (!qc_ethtool(interface, list))
		return list;
	free(list);
	return NULL;
}

/* As the request that inserts it. */
static int get_rule(struct ethtool_rxnfc *rule, const char *interface, u32 location)
{
	memset(rule, 0, sizeof(*rule));
	rule->cmd = ETHTOOL_GRXCLSRULE;
	rule->fs.location = location;
	if (qc_ethtool(interface, rule))
		return -1;
	rule->cmd = ETHTOOL_SRXCLSRLINS;
	rule->data = 0;
	return 0;
}

/*
 * Some drivers mark every rule as extended when they report it, and refuse that
 * mark with nothing to match when they are given one.
 */
static void drop_empty_extension(struct ethtool_rx_flow_spec *flow)
{
	static const struct ethtool_flow_ext none;

	if (!memcmp(&flow->m_ext, &none, sizeof(none)))
		flow->flow_type &= ~(FLOW_EXT | FLOW_MAC_EXT);
}

static int read_rules(struct qc_reading *reading)
{
	const char *name = reading->device->name;
	struct ethtool_rxnfc *list, rule;
	bool numbers_them;
	int ret = 0;
	u32 i;

	list = list_rules(name, &numbers_them);
	if (!list)
		return -1;
	for (i = 0; i < list->rule_cnt; i++) {
		ret = get_rule(&rule, name, list->rule_locs[i]);
		if (ret)
			break;
		drop_empty_extension(&rule.fs);
		if (numbers_them)
			rule.fs.location = RX_CLS_LOC_ANY;
		qc_setting_add(reading,
			       (struct qc_port_setting){ .value = &rule,
							 .size = sizeof(rule),
							 .by_value = numbers_them },
			       "the ntuple rule %u", list->rule_locs[i]);
	}
	free(list);
	return ret;
}

static bool steers_from(const struct ethtool_rxnfc *rule, unsigned int first)
{
	u64 action = rule->fs.ring_cookie;

	return action != RX_CLS_FLOW_DISC && action != RX_CLS_FLOW_WAKE &&
	       !ethtool_get_flow_spec_ring_vf(action) &&
	       ethtool_get_flow_spec_ring(action) >= first;
}

/* Not every driver checks that the queue is there. */
static int write_rule(const struct qc_device *device, const struct qc_port_setting *setting)
{
	struct ethtool_rxnfc queues = { .cmd = ETHTOOL_GRXRINGS };

	if (!qc_ethtool(device->name, &queues) && steers_from(setting->request, queues.data)) {
		errno = ERANGE;
		return -1;
	}
	return qc_ethtool(device->name, setting->request);
}

const struct qc_setting_kind qc_ntuple_rules = {
	.name = "ntuple rules",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CARRIER | QC_NEEDS_CPUS | QC_RESET_DELETES,
	.read = read_rules,
	.write = write_rule,
};

void qc_ntuple_delete_from(const char *interface, unsigned int first)
{
	bool numbers_them;
	struct ethtool_rxnfc *list = list_rules(interface, &numbers_them), rule;
	u32 i;

	for (i = 0; list && i < list->rule_cnt; i++) {
		if (get_rule(&rule, interface, list->rule_locs[i]) ||
		    (first && !steers_from(&rule, first)))
			continue;
		rule.cmd = ETHTOOL_SRXCLSRLDEL;
		qc_ethtool(interface, &rule);
	}
	free(list);
}
