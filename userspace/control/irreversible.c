// SPDX-License-Identifier: GPL-2.0
#include "control/attached.h"
#include "control/devices.h"
#include "control/irreversible.h"
#include "sys/netns.h"
#include "control/pci.h"
#include "control/port.h"
#include "control/port/kinds.h"
#include "control/rehearsal.h"

struct search {
	json_t *destroyed;
	const json_t *devices;
};

static void add(json_t *destroyed, const char *what, const json_t *entry)
{
	if (what)
		qc_json_append(destroyed, json_string(qc_intern("%s on %s", what,
								qc_json_text(entry, "label"))));
}

static void give_up(json_t *destroyed, json_t *setting, const json_t *entry)
{
	add(destroyed, qc_json_text(setting, "name"), entry);
	qc_json_put(setting, "optional", json_true());
}

static void find_in_tc(json_t *destroyed, const struct qc_device *device, json_t *entry)
{
	json_t *saved = qc_port_settings(entry, &qc_traffic_control);
	const char *outdated = qc_tc_outdated_default(device), *key;
	json_t *tried, *setting;

	if (outdated)
		add(destroyed, qc_intern("the former default qdisc %s", outdated), entry);
	if (!json_object_size(saved))
		return;
	tried = json_deep_copy(saved);
	qc_rehearse_tc(device, tried);
	json_object_foreach(tried, key, setting)
		if (qc_setting_is_left(setting))
			give_up(destroyed, json_object_get(saved, key), entry);
	json_decref(tried);
}

static bool same(const json_t *a, const char *a_key, const json_t *b, const char *b_key)
{
	return json_equal(json_object_get(a, a_key), json_object_get(b, b_key));
}

/* A team or an Open vSwitch has a daemon that knows more than the kernel does. */
static void find_in_master(const struct search *search, json_t *entry)
{
	static const char *const known[] = { "bridge", "bond", "vrf" };
	json_t *master, *setting;
	const char *key;
	size_t i;

	json_array_foreach(search->devices, i, master) {
		if (!same(entry, "master", master, "index") ||
		    !same(entry, "namespace", master, "namespace") ||
		    qc_name_index(known, QC_ARRAY_SIZE(known), qc_json_text(master, "kind")) >= 0)
			continue;
		add(search->destroyed, qc_intern("membership of %s", qc_json_text(master, "label")),
		    entry);
		json_object_foreach(qc_port_settings(entry, &qc_membership), key, setting)
			qc_json_put(setting, "optional", json_true());
	}
}

static void find_in_nic(json_t *destroyed, const struct qc_device *device, json_t *entry)
{
	unsigned int context = qc_rss_other_context(device->name), functions = 0;
	char pci[QC_NAME_SIZE];

	if (qc_pci_of_interface(pci, device->name))
		functions = qc_pci_virtual_functions(pci);
	if (functions)
		add(destroyed,
		    qc_intern("%u virtual function%s", functions, functions > 1 ? "s" : ""), entry);
	if (context)
		add(destroyed, qc_intern("the RSS context %u", context), entry);
	if (!qc_netns_all_visible())
		add(destroyed, "any device outside this container's PID namespace", entry);
}

static bool stands_on_destroyed(const json_t *devices, const json_t *entry)
{
	json_t *lower;
	size_t i;

	json_array_foreach(devices, i, lower)
		if (same(entry, "lower", lower, "index") &&
		    same(entry, "lower_namespace", lower, "namespace"))
			return qc_device_fate(lower) == QC_DESTROYED;
	return false;
}

static void find_in_device(const struct qc_device *device, json_t *entry, void *data)
{
	const struct search *search = data;
	json_t *destroyed = search->destroyed;

	if (!device->is_port && qc_device_fate(entry) == QC_REMADE &&
	    (stands_on_destroyed(search->devices, entry) || !qc_rehearse_device(entry)))
		qc_json_put(entry, "fate", json_integer(QC_DESTROYED));
	if (qc_device_fate(entry) == QC_DESTROYED)
		qc_json_append(destroyed, json_string(qc_intern("the %s device %s",
								qc_json_text(entry, "kind"),
								qc_json_text(entry, "label"))));
	if (qc_device_fate(entry) != QC_REMADE)
		return;
	if (device->is_port)
		find_in_nic(destroyed, device, entry);
	add(destroyed, qc_attached_xdp(device), entry);
	add(destroyed, qc_attached_tcx(device), entry);
	add(destroyed, qc_attached_nftables(device), entry);
	add(destroyed, qc_attached_socket(device), entry);
	add(destroyed, qc_attached_group(device), entry);
	find_in_master(search, entry);
	find_in_tc(destroyed, device, entry);
}

void qc_rebind_destroys(json_t *destroyed, json_t *port)
{
	struct search search = { destroyed, json_object_get(port, "devices") };

	qc_port_each(port, find_in_device, &search);
}

/* The kernel drops a map of traffic classes that names a queue which has gone. */
static void find_queue_map(const struct qc_device *device, json_t *entry, void *destroyed)
{
	static const char *const mapping[] = { "mqprio", "taprio" };
	size_t i;

	for (i = 0; device->is_port && i < QC_ARRAY_SIZE(mapping); i++)
		if (qc_tc_has_qdisc(device, mapping[i]))
			add(destroyed, qc_intern("the traffic classes of %s", mapping[i]), entry);
}

void qc_queue_change_destroys(json_t *destroyed, json_t *port)
{
	qc_port_each(port, find_queue_map, destroyed);
}
