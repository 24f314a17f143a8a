// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/file.h"
#include "control/capmod.h"
#include "control/devices.h"
#include "control/guard.h"
#include "control/journal.h"
#include "control/level.h"
#include "control/module.h"
#include "control/netdev.h"
#include "sys/netns.h"
#include "control/pci.h"
#include "control/port.h"
#include "control/restore.h"
#include "control/toggle.h"

/* A setting that a driver never takes must not reset the port at every run. */
#define MAX_TRIES 3

#define LIST_ROOM 220

struct restoring {
	const struct qc_change *change;
	json_t *journal;
	bool late;
	struct qc_leftovers left;
	bool port_is_away; /* not even its interface is back */
};

const char *qc_list_names(const json_t *names)
{
	size_t i, count = json_array_size(names);
	char list[PATH_MAX] = "";

	for (i = 0; i < count; i++) {
		const char *name = json_string_value(json_array_get(names, i));

		if (i && strlen(list) + strlen(name) > LIST_ROOM)
			return qc_intern("%s and %zu more", list, count - i);
		qc_path(list, "%s", QC_PATH("%s%s%s", list, i ? ", " : "", name));
	}
	return qc_intern("%s", list);
}

static bool is_set(const struct restoring *r, const char *key)
{
	return json_is_true(json_object_get(r->journal, key));
}

static void note(struct restoring *r, const char *key, bool value)
{
	struct qc_error ignored;

	qc_json_put(r->journal, key, json_boolean(value));
	qc_journal_write(r->journal, &ignored);
}

static void check(struct restoring *r, int result, const struct qc_error *err)
{
	if (result)
		qc_json_append(r->left.failed, json_string(err->text));
}

static void restore_toggle(struct restoring *r)
{
	json_t *undo = json_object_get(r->journal, "toggle");
	struct qc_error err;
	int ret = json_is_object(undo) ? qc_toggle_undo(undo, &err) : 0;

	check(r, ret, &err);
	if (!ret)
		json_object_del(r->journal, "toggle");
}

/* Its driver has made a new interface, which takes the old one's name and index. */
static int reclaim(const char *address, const json_t *entry, struct qc_error *err)
{
	unsigned int index = qc_json_int(entry, "index");
	char now[QC_NAME_SIZE], name[IFNAMSIZ];

	qc_device_name(name, entry);
	if (!qc_pci_await_interface(address, now))
		return qc_cannot(err, "%s has its driver, but no interface", address);
	if (if_nametoindex(now) == index)
		return 0;
	if (qc_netdev_renumber(now, index, name))
		return qc_cannot(err, "the name and index of %s, which is now %s (%m)", name, now);
	qc_pci_await_interface(address, now);
	return 0;
}

/* To take the port down and reset it would now be the greater harm. */
static bool was_put_back_by_hand(const struct restoring *r, const char *address,
				 const json_t *entry)
{
	char name[QC_NAME_SIZE];
	struct qc_error ignored;
	struct qc_link link;

	return r->late && !is_set(r, "returning") && qc_pci_interfaces(address, name) &&
	       !qc_link_get(&link, name, &ignored) && link.index != qc_json_int(entry, "index") &&
	       link.flags & IFF_UP;
}

static int end_rebind(struct restoring *r, const json_t *pci, const json_t *entry,
		      struct qc_error *err)
{
	const char *address = qc_json_text(pci, "address");

	if (was_put_back_by_hand(r, address, entry)) {
		r->change
			->say("%s has been bound to its driver and set up since, and is left as it is",
			      address);
		json_object_del(r->journal, "port");
		return qc_pci_restore(pci, err);
	}
	note(r, "returning", true);
	if (qc_pci_restore(pci, err) || reclaim(address, entry, err)) {
		qc_json_put(r->journal, "returning", json_false());
		return -1;
	}
	return 0;
}

/* An --on or --off command may have reloaded the driver. */
static int find_interface(struct restoring *r, struct qc_error *err)
{
	json_t *pci = json_object_get(r->journal, "pci"),
	       *port = json_object_get(r->journal, "port"), *entry = qc_port_entry(port);
	const char *address = qc_json_text(r->journal, "bus");
	char name[QC_NAME_SIZE];

	if (pci && is_set(r, "unbound"))
		return end_rebind(r, pci, entry, err);
	if (r->late || qc_json_int(port, "reach") != QC_REACH_ANY || !*address ||
	    if_indextoname(qc_json_int(entry, "index"), name) ||
	    qc_pci_interfaces(address, name) != 1)
		return 0;
	note(r, "unbound", true);
	return reclaim(address, entry, err);
}

/* It had no user then, unless the run was forced. */
static void spare_new_user(const struct restoring *r, json_t *port, const char *name)
{
	struct qc_error ignored;
	struct qc_link link;
	const char *user;

	if (!r->late || !qc_port_was_down(port) || is_set(r, "forced") || is_set(r, "unbound") ||
	    qc_link_get(&link, name, &ignored) || !(link.flags & IFF_UP))
		return;
	user = qc_port_user(&link);
	if (!user)
		return;
	r->change->say("%s was down, but has %s now, and so stays up", name, user);
	qc_port_stay_up(port);
}

static void restore_port(struct restoring *r)
{
	char name[IFNAMSIZ];
	struct qc_error err;
	json_t *port;

	r->port_is_away = find_interface(r, &err);
	check(r, r->port_is_away, &err);
	if (r->port_is_away)
		return;
	qc_pci_unload_dpdk_driver(json_object_get(r->journal, "pci"));
	port = json_object_get(r->journal, "port");
	if (port && !if_indextoname(qc_json_int(qc_port_entry(port), "index"), name))
		r->change->say("%s is no longer in this network namespace, and so is left as it is",
			       qc_json_text(qc_port_entry(port), "label"));
	else if (port)
		spare_new_user(r, port, name);
	if (port && is_set(r, "partly_restored")) {
		qc_port_renew(port);
		note(r, "partly_restored", false);
	}
	if (port)
		qc_port_restore(port, is_set(r, "unbound"), &r->left);
	json_object_del(r->journal, "pci");
	qc_json_put(r->journal, "partly_restored", json_true());
}

/*
 * "capmod_instance" is the one that the run loaded last: 0 for none, and null while
 * it loads. Any other is the user's, and stays.
 */
static void restore_capmod(struct restoring *r)
{
	json_t *ours = json_object_get(r->journal, "capmod_instance");
	json_t *saved = json_object_get(r->journal, "capmod");
	u64 loaded = qc_module_instance("capmod");
	struct qc_error err;
	int ret = 0;

	if (ours && (json_is_null(ours) || (u64)json_integer_value(ours) == loaded)) {
		qc_journal_set("capmod_instance", json_null(), &err);
		ret = qc_capmod_restore(saved, &err);
	}
	check(r, ret, &err);
	if (ret)
		qc_json_put(r->journal, "capmod_instance",
			    qc_json_u64(qc_module_instance("capmod")));
	else
		json_object_del(r->journal, "capmod_instance");
}

static void restore_level(struct restoring *r)
{
	struct qc_error err;
	int ret = qc_set_level(qc_json_text(r->journal, "level"), &err);

	check(r, ret, &err);
	if (!ret)
		json_object_del(r->journal, "level");
}

static int conclude(struct restoring *r, struct qc_error *err)
{
	bool failed = json_array_size(r->left.failed);
	json_int_t tries = qc_json_int(r->journal, "tries") + (failed && !r->port_is_away);
	bool again = (failed || json_array_size(r->left.waiting)) && tries < MAX_TRIES;
	const char *kept = NULL;

	qc_json_put(r->journal, "tries", json_integer(tries));
	if (again && !qc_journal_write(r->journal, err))
		kept = qc_journal_postpone();
	else
		qc_journal_delete();
	if (json_array_size(r->left.waiting))
		r->change->say(
			"a CPU has gone offline, so this waits for the next compare, sweep or overhead after it is back: %s",
			qc_list_names(r->left.waiting));
	if (!failed)
		return 0;
	return qc_cannot(
		err, "the machine is not fully restored: %s; %s", qc_list_names(r->left.failed),
		kept ? qc_intern("the next compare, sweep or overhead tries again, unless you delete %s",
				 kept) :
		       "put that back by hand");
}

/* Names mean other ports here, and sysfs does not show that namespace's. */
static bool is_from_elsewhere(const json_t *journal)
{
	return (u64)qc_json_int(journal, "netns") != qc_netns_current() &&
	       (json_object_get(journal, "port") || json_object_get(journal, "toggle") ||
		json_object_get(json_object_get(journal, "capmod"), "parameters"));
}

static bool still_exists(u64 namespace)
{
	int fd = qc_netns_open(namespace);

	return fd >= 0 && !close(fd);
}

static int restore_all(struct restoring *r, struct qc_error *err)
{
	if (is_from_elsewhere(r->journal)) {
		if (still_exists(qc_json_int(r->journal, "netns")))
			return qc_cannot(
				err,
				"a port was left changed in another network namespace; the next compare, sweep or overhead there restores it, unless you delete %s",
				qc_journal_postpone());
		json_object_del(r->journal, "port");
		json_object_del(r->journal, "capmod");
		if (json_object_get(json_object_get(r->journal, "toggle"), "command"))
			json_object_del(r->journal, "toggle");
	}
	if (qc_port_yield(json_object_get(r->journal, "port"), r->late))
		qc_journal_write(r->journal, err);
	restore_toggle(r);
	restore_port(r);
	restore_level(r);
	restore_capmod(r);
	return conclude(r, err);
}

int qc_restore(const struct qc_change *change, bool late, struct qc_error *err)
{
	struct restoring r = { .change = change,
			       .journal = qc_journal_read(),
			       .late = late,
			       .left = { json_array(), json_array() } };
	int ret;

	if (!r.journal && qc_check_memory(err))
		ret = -1;
	else if (qc_json_int(r.journal, "version") == QC_JOURNAL_VERSION)
		ret = restore_all(&r, err);
	else
		ret = qc_cannot(
			err,
			"an earlier run left a journal that this version cannot read; check the port, and delete %s",
			qc_journal_postpone());
	json_decref(r.left.failed);
	json_decref(r.left.waiting);
	json_decref(r.journal);
	return ret;
}
