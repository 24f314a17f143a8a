// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "base/wait.h"
#include "control/devices.h"
#include "control/netdev.h"
#include "control/port.h"
#include "control/port/kinds.h"

/*
 * What resets the NIC comes before what a reset loses, and what guards the port
 * before the link comes up. ixgbe allows LRO only with some kinds of coalescing.
 */
static const struct qc_setting_kind *const kinds[] = { &qc_link_attributes,
						       &qc_sysctls,
						       &qc_nic_options,
						       &qc_channels,
						       &qc_rings,
						       &qc_nic_netlink,
						       &qc_coalescing,
						       &qc_features,
						       &qc_traffic_control,
						       &qc_membership,
						       &qc_bridge_vlans,
						       &qc_link_state,
						       &qc_pause,
						       &qc_rss_hash,
						       &qc_rss_table,
						       &qc_ntuple_rules,
						       &qc_queue_coalescing,
						       &qc_timestamping,
						       &qc_sysfs_files,
						       &qc_napi_threads,
						       &qc_irq_cpus,
						       &qc_irq_masks,
						       &qc_bridge_entries,
						       &qc_ipv4_addresses,
						       &qc_ipv6_addresses,
						       &qc_neighbours,
						       &qc_routes,
						       &qc_mirred_actions,
						       NULL };

typedef void device_work(const struct qc_device *device, json_t *entry, void *data);

struct call {
	struct qc_device device;
	json_t *entry;
	device_work *work;
	void *data;
};

static json_int_t uptime(void)
{
	return (json_int_t)(qc_read_clock(CLOCK_BOOTTIME) / QC_SEC);
}

json_t *qc_port_entry(const json_t *port)
{
	return json_array_get(json_object_get(port, "devices"), 0);
}

bool qc_port_was_down(const json_t *port)
{
	return json_is_true(json_object_get(port, "was_down"));
}

json_t *qc_port_settings(const json_t *entry, const struct qc_setting_kind *kind)
{
	return json_object_get(json_object_get(entry, "settings"), kind->name);
}

static int make_call(void *data)
{
	struct call *call = data;

	call->work(&call->device, call->entry, call->data);
	return 0;
}

static int on_device(const json_t *port, json_t *entry, device_work *work, void *data)
{
	struct call call = {
		.device = { .reach = qc_json_int(port, "reach"),
			    .is_port = entry == qc_port_entry(port),
			    .age = uptime() - qc_json_int(port, "time") },
		.entry = entry,
		.work = work,
		.data = data,
	};

	return qc_device_run(entry, &call.device, make_call, &call);
}

void qc_port_each(const json_t *port, device_work *work, void *data)
{
	json_t *entry;
	size_t i;

	json_array_foreach(json_object_get(port, "devices"), i, entry)
		on_device(port, entry, work, data);
}

static bool applies(const struct qc_setting_kind *kind, const struct qc_device *device)
{
	return kind->reach <= device->reach && (device->is_port || !(kind->flags & QC_OF_NIC));
}

static void save_device(const struct qc_device *device, json_t *entry, void *data)
{
	const struct qc_setting_kind *const *kind;
	struct qc_error *err = data;

	if (device->reach == QC_REACH_REBIND && qc_device_fate(entry) == QC_DESTROYED)
		return;
	for (kind = kinds; *kind; kind++) {
		json_t *settings;

		if (!applies(*kind, device))
			continue;
		settings = qc_settings_read(*kind, device);
		if (!settings) {
			(void)qc_cannot(
				err,
				"cannot read the %s of %s: %m; try again once it is not being reconfigured",
				(*kind)->name, device->name);
			return;
		}
		qc_json_put(qc_json_child(entry, "settings"), (*kind)->name, settings);
	}
}

json_t *qc_port_save(const struct qc_link *link, enum qc_reach reach, struct qc_error *err)
{
	json_t *devices = qc_devices_find(link), *port;
	struct qc_error failure = {};

	if (!devices) {
		(void)qc_cannot(err, "cannot list the devices on %s: %m; try again", link->name);
		return NULL;
	}
	port = json_pack("{si,sb,sb,sI,sI,so}", "reach", reach, "was_down", !(link->flags & IFF_UP),
			 "observed", true, "time", uptime(), "cpus",
			 (json_int_t)sysconf(_SC_NPROCESSORS_ONLN), "devices", devices);
	if (!port)
		(void)qc_no_memory(&failure);
	qc_port_each(port, save_device, &failure);
	if (!failure.status)
		return port;
	*err = failure;
	json_decref(port);
	return NULL;
}

struct pass {
	unsigned int written;
	bool unplugged;
	bool is_last;
};

/* The cable is not ours to restore, so its absence is no failure. */
static void await_carrier(const struct qc_device *device, const json_t *entry, struct pass *pass)
{
	if (json_is_true(json_object_get(entry, "running")) && !pass->unplugged)
		pass->unplugged = !qc_netdev_await_running(device->name);
}

static void restore_device(const struct qc_device *device, json_t *entry, void *data)
{
	const struct qc_setting_kind *const *kind;
	struct pass *pass = data;

	for (kind = kinds; *kind; kind++) {
		json_t *saved = qc_port_settings(entry, *kind);
		unsigned int written;

		if (!json_object_size(saved) || ((*kind)->flags & QC_LAST && !pass->is_last))
			continue;
		if ((*kind)->flags & QC_NEEDS_CARRIER)
			await_carrier(device, entry, pass);
		written = qc_settings_write(*kind, device, saved);
		if (written && (*kind)->settle)
			(*kind)->settle(device);
		pass->written += written;
	}
	if (device->is_port)
		await_carrier(device, entry, pass);
}

/* "error" is in the entry of a device that could not be made. */
static bool make_again(json_t *entry)
{
	if (!json_object_get(entry, "make") || qc_device_fate(entry) != QC_REMADE)
		return false;
	json_object_del(entry, "error");
	if (!qc_device_make(entry))
		return true;
	if (errno != ESRCH)
		qc_json_put(entry, "error", json_integer(errno));
	return false;
}

static void restore_devices(json_t *port, bool remake, struct pass *pass)
{
	json_t *entry;
	size_t i;

	pass->written = 0;
	json_array_foreach(json_object_get(port, "devices"), i, entry)
		if (on_device(port, entry, restore_device, pass) && remake && make_again(entry))
			on_device(port, entry, restore_device, pass);
}

struct listing {
	struct qc_leftovers *left;
	bool lacks_cpus;
};

static void list_left(const struct qc_device *device, json_t *entry, void *data)
{
	const struct qc_setting_kind *const *kind;
	const struct listing *listing = data;
	const char *key;
	json_t *setting;

	for (kind = kinds; *kind; kind++) {
		bool waits = listing->lacks_cpus && (*kind)->flags & QC_NEEDS_CPUS;
		json_t *list = waits ? listing->left->waiting : listing->left->failed;

		json_object_foreach(qc_port_settings(entry, *kind), key, setting)
			if (qc_setting_is_left(setting))
				qc_json_append(list,
					       json_string(
						       qc_setting_describe(setting, device->name)));
	}
}

void qc_port_restore(json_t *port, bool remake, struct qc_leftovers *left)
{
	struct listing listing = { .left = left };
	struct pass pass = {};
	json_t *entry;
	size_t i;

	restore_devices(port, remake, &pass);
	while (pass.written || !pass.is_last) {
		pass.is_last |= !pass.written;
		restore_devices(port, remake, &pass);
	}
	listing.lacks_cpus = sysconf(_SC_NPROCESSORS_ONLN) < qc_json_int(port, "cpus");
	qc_port_each(port, list_left, &listing);
	json_array_foreach(json_object_get(port, "devices"), i, entry)
		if (json_object_get(entry, "error"))
			qc_json_append(left->failed,
				       json_string(qc_intern("the %s device %s (%s)",
							     qc_json_text(entry, "kind"),
							     qc_json_text(entry, "label"),
							     strerror((int)qc_json_int(entry,
										       "error")))));
}

static void renew_device(const struct qc_device *device, json_t *entry,
			 void *unused __attribute__((unused)))
{
	const struct qc_setting_kind *const *kind;
	struct qc_error ignored;
	struct qc_link link;

	json_object_del(entry, "error");
	qc_json_put(entry, "running",
		    json_boolean(!qc_link_get(&link, device->name, &ignored) &&
				 link.flags & IFF_RUNNING));
	for (kind = kinds; *kind; kind++) {
		json_t *saved = qc_port_settings(entry, *kind);

		if (saved)
			qc_json_put(json_object_get(entry, "settings"), (*kind)->name,
				    qc_settings_renew(*kind, device, saved) ?: json_object());
	}
}

void qc_port_renew(json_t *port)
{
	json_t *entry;
	size_t i;

	qc_port_each(port, renew_device, NULL);
	json_array_foreach(json_object_get(port, "devices"), i, entry)
		if (!json_object_get(entry, "error"))
			json_object_del(entry, "make");
}

struct look {
	void (*at)(const struct qc_setting_kind *kind, const struct qc_device *device,
		   json_t *saved);
	bool was_down;
	bool all_kinds;
};

/* A port that was down is set up at any time, and its uppers follow it. */
static void look_at_device(const struct qc_device *device, json_t *entry, void *data)
{
	const struct qc_setting_kind *const *kind;
	const struct look *look = data;

	for (kind = kinds; *kind; kind++)
		if ((look->all_kinds || (*kind)->flags & QC_SHARED) &&
		    qc_port_settings(entry, *kind) && !(*kind == &qc_link_state && look->was_down))
			look->at(*kind, device, qc_port_settings(entry, *kind));
}

static void await_port(const struct qc_device *device, json_t *entry, void *pass)
{
	await_carrier(device, entry, pass);
}

void qc_port_observe(json_t *port)
{
	struct look look = { qc_settings_observe, qc_port_was_down(port), true };

	on_device(port, qc_port_entry(port), await_port, &(struct pass){});
	qc_port_each(port, look_at_device, &look);
	qc_json_put(port, "observed", json_true());
}

bool qc_port_yield(json_t *port, bool late)
{
	struct look look = { qc_settings_yield, qc_port_was_down(port), late };

	if (!json_is_true(json_object_get(port, "observed")))
		return false;
	qc_port_each(port, look_at_device, &look);
	qc_json_put(port, "observed", json_false());
	return true;
}

void qc_port_stay_up(json_t *port)
{
	json_t *entry;
	size_t i;

	json_array_foreach(json_object_get(port, "devices"), i, entry)
		json_object_clear(qc_port_settings(entry, &qc_link_state));
}

static void reapply(const struct qc_device *device, json_t *entry, void *data)
{
	const struct qc_setting_kind *const *kind = data;
	json_t *copy = json_deep_copy(qc_port_settings(entry, *kind));

	qc_settings_write(*kind, device, copy);
	json_decref(copy);
}

void qc_port_reapply(const json_t *port, const struct qc_setting_kind *kind)
{
	on_device(port, qc_port_entry(port), reapply, &kind);
}

struct question {
	const struct qc_setting_kind *kind;
	json_t *answer;
};

static void answer(const struct qc_device *device, json_t *entry __attribute__((unused)),
		   void *data)
{
	struct question *question = data;

	question->answer = qc_settings_read(question->kind, device);
}

json_t *qc_port_read(const json_t *port, const struct qc_setting_kind *kind)
{
	struct question question = { .kind = kind };

	on_device(port, qc_port_entry(port), answer, &question);
	return question.answer;
}
