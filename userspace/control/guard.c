// SPDX-License-Identifier: GPL-2.0
#include "control/attached.h"
#include "control/devices.h"
#include "control/guard.h"
#include "sys/netns.h"
#include "control/port/kinds.h"

#include <linux/rtnetlink.h>

static const char *find_address(const struct qc_device *device)
{
	json_t *addresses = qc_addresses_list(device), *scope;
	const char *user = addresses ? NULL : "addresses that could not be listed";
	const char *address;

	json_object_foreach(addresses, address, scope)
		if (!user && json_integer_value(scope) < RT_SCOPE_LINK)
			user = qc_intern("the address %s", address);
	json_decref(addresses);
	return user;
}

/* What is set on a VLAN or a bond is set on the ports beneath it too. */
static const char *find_device(const struct qc_link *link)
{
	json_t *devices = qc_devices_find(link), *upper = json_array_get(devices, 1);
	const char *user = NULL;

	if (!devices)
		user = "upper devices that could not be listed";
	else if (upper)
		user = qc_intern("the upper device %s", qc_json_text(upper, "label"));
	else if (json_is_true(json_object_get(json_array_get(devices, 0), "has_lower")))
		user = "a lower device";
	json_decref(devices);
	return user;
}

/* A line is "TYPE DEVICE FUNCTION", with spaces for a hook on all devices. */
const char *qc_find_tap(FILE *ptype, const char *interface)
{
	char line[256], type[16], device[32], function[128];

	while (fgets(line, sizeof(line), ptype)) {
		if (strstr(line, "[capmod]") || strlen(line) < 6)
			continue;
		if (line[5] == ' ') {
			if (sscanf(line, "%15s %127s", type, function) == 2 && !strcmp(type, "ALL"))
				return qc_intern("a packet tap on all interfaces (%s)", function);
		} else if (sscanf(line, "%15s %31s %127s", type, device, function) == 3 &&
			   !strcmp(device, interface)) {
			return qc_intern("another packet tap (%s)", function);
		}
	}
	return NULL;
}

static const char *find_tap(const struct qc_device *device)
{
	FILE *ptype = fopen("/proc/net/ptype", "re");
	const char *user;

	if (!ptype)
		return "packet taps that could not be listed";
	user = qc_find_tap(ptype, device->name);
	fclose(ptype);
	return user;
}

static const char *find_filter(const struct qc_device *device)
{
	return qc_settings_first(&qc_ingress_filters, device);
}

/* As with unnumbered routing, where the port has no address of its own. */
static const char *find_route(const struct qc_device *device)
{
	json_t *routes = qc_settings_read(&qc_routes, device), *route;
	const char *user = routes ? NULL : "routes that could not be listed";
	const char *key;

	json_object_foreach(routes, key, route)
		if (!user && !json_object_get(route, "optional"))
			user = qc_intern("%s", qc_json_text(route, "name"));
	json_decref(routes);
	return user;
}

const char *qc_port_user(const struct qc_link *link)
{
	static const char *(*const finders[])(const struct qc_device *) = {
		qc_attached_xdp,      find_tap,	  find_filter, qc_attached_tcx,
		qc_attached_nftables, find_route,
	};
	struct qc_device device = { .index = link->index, .reach = QC_REACH_DOWN };
	const char *user;
	size_t i;

	memcpy(device.name, link->name, sizeof(device.name));
	user = find_address(&device) ?: find_device(link);
	for (i = 0; !user && i < QC_ARRAY_SIZE(finders); i++)
		user = finders[i](&device);
	if (!user && !qc_netns_all_visible())
		return "users that may be hidden outside this container's PID namespace";
	return user;
}
