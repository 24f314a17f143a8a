// SPDX-License-Identifier: GPL-2.0
/*
 * The tc actions that send packets to a device, from any other. When the device is
 * destroyed they stay, and send them nowhere.
 */
#include <errno.h>

#include "control/port/kinds.h"
#include "control/port/replay.h"

#include <linux/tc_act/tc_mirred.h>

struct walk {
	void (*take)(void *data, const struct tc_mirred *action);
	void *data;
};

/* A table of one action, with @action as its parameters unless that is NULL. */
static void build(union qc_message *message, u16 type, u16 flags, const struct tc_mirred *action)
{
	struct nlmsghdr *header = &message->header;
	struct nlattr *table, *entry, *options;
	struct tcamsg info = {};

	qc_message_begin(message, type, flags, &info, sizeof(info));
	table = mnl_attr_nest_start(header, TCA_ACT_TAB);
	entry = mnl_attr_nest_start(header, 1);
	mnl_attr_put_strz(header, TCA_ACT_KIND, "mirred");
	if (action) {
		options = mnl_attr_nest_start(header, TCA_ACT_OPTIONS);
		mnl_attr_put(header, TCA_MIRRED_PARMS, sizeof(*action), action);
		mnl_attr_nest_end(header, options);
	}
	mnl_attr_nest_end(header, entry);
	mnl_attr_nest_end(header, table);
}

static int parse_actions(const struct nlmsghdr *reply, void *data)
{
	const struct nlattr *table = qc_attr_find(reply, sizeof(struct tcamsg), TCA_ACT_TAB);
	const struct nlattr *entry, *parameters;
	const struct walk *walk = data;

	if (!table)
		return MNL_CB_OK;
	mnl_attr_for_each_nested(entry, table) {
		parameters = qc_attr_in(qc_attr_in(entry, TCA_ACT_OPTIONS), TCA_MIRRED_PARMS);
		if (parameters)
			walk->take(walk->data, mnl_attr_get_payload(parameters));
	}
	return MNL_CB_OK;
}

static int each_action(struct walk walk)
{
	union qc_message message;

	build(&message, RTM_GETACTION, NLM_F_DUMP, NULL);
	if (qc_netlink_send(NETLINK_ROUTE, &message.header, parse_actions, &walk) &&
	    errno != EOPNOTSUPP)
		return -1;
	return 0;
}

/* One that has lost its device is read too, so that it differs and is not gone. */
static void add_action(void *data, const struct tc_mirred *action)
{
	struct tc_mirred wanted = { .index = action->index,
				    .action = action->action,
				    .eaction = action->eaction,
				    .ifindex = action->ifindex };
	struct qc_reading *reading = data;
	union qc_message message;

	if (action->ifindex && action->ifindex != reading->device->index)
		return;
	build(&message, RTM_NEWACTION, NLM_F_CREATE | NLM_F_REPLACE, &wanted);
	qc_setting_add(reading, qc_message_setting(&message), "the mirred action %u",
		       action->index);
}

static int read_actions(struct qc_reading *reading)
{
	return each_action((struct walk){ add_action, reading });
}

const struct qc_setting_kind qc_mirred_actions = {
	.name = "mirred actions",
	.reach = QC_REACH_ANY,
	.flags = QC_MAY_VANISH | QC_SHARED,
	.read = read_actions,
	.write = qc_replay,
};

static void add_target(void *targets, const struct tc_mirred *action)
{
	qc_json_append(targets, json_integer(action->ifindex));
}

json_t *qc_mirred_targets(void)
{
	json_t *targets = json_array();

	each_action((struct walk){ add_target, targets });
	return targets;
}
