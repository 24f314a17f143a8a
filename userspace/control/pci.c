// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "control/module.h"
#include "control/pci.h"

#define DEVICE(address, file) \
	QC_PATH("/sys/bus/pci/devices/%s/%s", address, file)
#define DRIVER(name, file) QC_PATH("/sys/bus/pci/drivers/%s/%s", name, file)
#define ETHERNET_CLASS "0x0200"
#define PROBE_LIMIT (30 * QC_SEC)

bool qc_pci_of_interface(char address[QC_NAME_SIZE], const char *interface)
{
	const char *device = QC_PATH("/sys/class/net/%s/device", interface);
	char bus[QC_NAME_SIZE], path[PATH_MAX];

	address[0] = '\0';
	qc_link_name(QC_PATH("%s/subsystem", device), bus, sizeof(bus));
	if (!realpath(QC_PATH("%s%s", device,
			      strcmp(bus, "virtio") ? "" : "/.."),
		      path))
		return false;
	qc_link_name(QC_PATH("%s/subsystem", path), bus, sizeof(bus));
	if (!strcmp(bus, "pci"))
		qc_text_copy(address, QC_NAME_SIZE, basename(path));
	return address[0];
}

/* How many paths match, and the last part of the first. */
static unsigned int match(const char *pattern, char name[QC_NAME_SIZE])
{
	unsigned int count;
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found))
		return 0;
	count = found.gl_pathc;
	qc_text_copy(name, QC_NAME_SIZE, basename(found.gl_pathv[0]));
	globfree(&found);
	return count;
}

unsigned int qc_pci_interfaces(const char *address, char name[QC_NAME_SIZE])
{
	return match(DEVICE(address, "{net,virtio*/net}/*"), name);
}

unsigned int qc_pci_virtual_functions(const char *address)
{
	char name[QC_NAME_SIZE];

	return match(DEVICE(address, "virtfn*"), name);
}

const char *qc_pci_dpdk_driver(const char *address)
{
	return qc_file_exists(DEVICE(address, "iommu_group")) ?
		       "vfio-pci" :
		       "uio_pci_generic";
}

/* Whether any process has @path open. */
static bool is_open(const char *path)
{
	char target[PATH_MAX];
	bool open = false;
	ssize_t length;
	glob_t found;
	size_t i;

	if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &found))
		return false;
	for (i = 0; i < found.gl_pathc && !open; i++) {
		length = readlink(found.gl_pathv[i], target, sizeof(target));
		open = length == (ssize_t)strlen(path) &&
		       !memcmp(target, path, length);
	}
	globfree(&found);
	return open;
}

bool qc_pci_is_open(const char *address)
{
	char name[QC_NAME_SIZE];

	if (match(DEVICE(address, "uio/uio*"), name))
		return is_open(QC_PATH("/dev/%s", name));
	if (match(DEVICE(address, "vfio-dev/vfio*"), name) &&
	    is_open(QC_PATH("/dev/vfio/devices/%s", name)))
		return true;
	return !qc_link_name(DEVICE(address, "iommu_group"), name,
			     sizeof(name)) &&
	       (is_open(QC_PATH("/dev/vfio/%s", name)) ||
		is_open(QC_PATH("/dev/vfio/noiommu-%s", name)));
}

bool qc_pci_is_bound_for_dpdk(const char *address)
{
	static const char *const drivers[] = { "vfio-pci", "uio_pci_generic",
					       "igb_uio" };
	char driver[QC_NAME_SIZE];

	qc_link_name(DEVICE(address, "driver"), driver, sizeof(driver));
	return qc_name_index(drivers, QC_ARRAY_SIZE(drivers), driver) >= 0;
}

int qc_pci_parse(char address[QC_NAME_SIZE], const char *text)
{
	size_t i;

	qc_text_copy(address, QC_NAME_SIZE,
		     QC_PATH("%s%s",
			     fnmatch("??:??.?", text, 0) ? "" : "0000:", text));
	for (i = 0; address[i]; i++)
		address[i] = (char)tolower((u8)address[i]);
	return address[strspn(address, "0123456789abcdef:.")] ||
			       fnmatch("????*:??:??.?", address, 0) ?
		       -1 :
		       0;
}

/* VFIO turns a second user away by itself. UIO would let it wreck the first. */
int qc_pci_check_dpdk_port(const char *address, struct qc_error *err)
{
	char class[QC_NAME_SIZE];

	qc_file_read(DEVICE(address, "class"), class, sizeof(class));
	if (strncmp(class, ETHERNET_CLASS, strlen(ETHERNET_CLASS)) != 0)
		return qc_bad_input(
			err,
			"there is no Ethernet NIC at %s; lspci -D lists them",
			address);
	if (!qc_pci_is_bound_for_dpdk(address))
		return qc_bad_input(
			err,
			"%s is not bound to a DPDK driver; if it is spare, run: dpdk-devbind.py -b %s %s",
			address, qc_pci_dpdk_driver(address), address);
	if (qc_pci_is_open(address))
		return qc_cannot(
			err,
			"another program has %s open; stop it, or name another NIC",
			address);
	return 0;
}

/* VFIO gives a program a whole group, or none of it. */
static int check_group(const char *device, struct qc_error *err)
{
	static const char *const harmless[] = { "", "vfio-pci", "pci-stub",
						"pcieport" };
	char driver[QC_NAME_SIZE];
	glob_t found;
	int ret = 0;
	size_t i;

	if (glob(QC_PATH("%s/iommu_group/devices/*", device), 0, NULL, &found))
		return 0;
	for (i = 0; i < found.gl_pathc && !ret; i++) {
		const char *other = basename(found.gl_pathv[i]);

		qc_link_name(QC_PATH("%s/driver", found.gl_pathv[i]), driver,
			     sizeof(driver));
		if (strcmp(other, basename(device)) != 0 &&
		    qc_name_index(harmless, QC_ARRAY_SIZE(harmless), driver) <
			    0)
			ret = qc_cannot(
				err,
				"%s shares its IOMMU group with %s, which %s drives, so DPDK cannot have it; unbind that, or leave out --rebind",
				basename(device), other, driver);
	}
	globfree(&found);
	return ret;
}

/* Under lockdown, no program may map a device's registers from sysfs. */
static int check_lockdown(const char *address, struct qc_error *err)
{
	char modes[QC_NAME_SIZE];

	qc_file_read("/sys/kernel/security/lockdown", modes, sizeof(modes));
	if (!*modes || strstr(modes, "[none]") ||
	    qc_file_exists(DEVICE(address, "iommu_group")))
		return 0;
	return qc_cannot(
		err,
		"the kernel is locked down, so DPDK needs an IOMMU for %s; turn that on, or leave out --rebind",
		address);
}

int qc_pci_check_rebind(const char *address, struct qc_error *err)
{
	const char *const dry_run[] = { "-n", qc_pci_dpdk_driver(address),
					NULL };
	char first[QC_NAME_SIZE];

	if (qc_pci_interfaces(address, first) > 1)
		return qc_cannot(
			err,
			"%s has several interfaces, which a rebind would all destroy; leave out --rebind",
			address);
	if (!qc_file_exists(DRIVER(dry_run[1], "")) && !qc_modprobe(dry_run))
		return qc_cannot(err,
				 "DPDK needs the module %s for %s; install it",
				 dry_run[1], address);
	if (check_group(QC_PATH("/sys/bus/pci/devices/%s", address), err))
		return -1;
	if (qc_file_exists(DEVICE(address, "iommu_group")) &&
	    qc_pci_is_open(address))
		return qc_cannot(
			err,
			"another program has the IOMMU group of %s open; stop it, or leave out --rebind",
			address);
	return check_lockdown(address, err);
}

/* Does only what is still to do, so it can finish a run that was killed. */
static int bind_to(const char *address, const char *driver,
		   struct qc_error *err)
{
	char current[QC_NAME_SIZE];

	qc_link_name(DEVICE(address, "driver"), current, sizeof(current));
	if (!strcmp(current, driver))
		return 0;
	if (qc_file_write(DEVICE(address, "driver_override"), driver) ||
	    (current[0] && qc_file_write(DRIVER(current, "unbind"), address)) ||
	    qc_file_write(DRIVER(driver, "bind"), address))
		return qc_cannot(err, "cannot bind %s to %s: %m; see dmesg",
				 address, driver);
	return 0;
}

/* "install NAME /bin/true" is a common way to ban a module. */
int qc_pci_load_dpdk_driver(const char *address, struct qc_error *err)
{
	const char *const module[] = { qc_pci_dpdk_driver(address), NULL };

	if (!qc_file_exists(DRIVER(*module, "")))
		qc_modprobe(module);
	if (qc_file_exists(DRIVER(*module, "")))
		return 0;
	return qc_cannot(
		err,
		"DPDK needs the module %s, and modprobe did not load it; see dmesg and /etc/modprobe.d",
		*module);
}

int qc_pci_bind_for_dpdk(const char *address, struct qc_error *err)
{
	return bind_to(address, qc_pci_dpdk_driver(address), err);
}

void qc_pci_save(json_t *saved, const char *address)
{
	/* Each before those that it needs. */
	static const char *const modules[] = { "uio_pci_generic",
					       "uio",
					       "vfio_pci",
					       "vfio_pci_core",
					       "vfio_virqfd",
					       "vfio_iommu_type1",
					       "vfio",
					       "iommufd",
					       "irqbypass" };
	json_t *absent = json_array();
	char text[PATH_MAX];
	size_t i;

	qc_json_put(saved, "address", json_string(address));
	qc_link_name(DEVICE(address, "driver"), text, sizeof(text));
	qc_json_put(saved, "driver", json_string(text));
	qc_file_read(DEVICE(address, "driver_override"), text, sizeof(text));
	qc_json_put(saved, "driver_override",
		    json_string(strcmp(text, "(null)") ? text : ""));
	for (i = 0; i < QC_ARRAY_SIZE(modules); i++)
		if (!qc_module_is_loaded(modules[i]))
			qc_json_append(absent, json_string(modules[i]));
	qc_json_put(saved, "absent_modules", absent);
}

/* Unless someone has bound a device to one meanwhile, or uses it. */
void qc_pci_unload_dpdk_driver(const json_t *saved)
{
	char device[QC_NAME_SIZE];
	json_t *module;
	size_t i;

	json_array_foreach(json_object_get(saved, "absent_modules"), i,
			   module) {
		const char *name = json_string_value(module) ?: "";

		if (match(QC_PATH("/sys/module/%s/drivers/*/*:*", name),
			  device))
			return;
		if (qc_module_is_loaded(name))
			syscall(SYS_delete_module, name, O_NONBLOCK);
	}
}

struct probe {
	const char *address;
	char *name;
};

/* Where udev runs, it may rename the interface until it has made its entry. */
static bool has_settled_interface(void *data)
{
	struct probe *probe = data;
	char index[QC_NAME_SIZE];

	if (!qc_pci_interfaces(probe->address, probe->name))
		return false;
	if (!qc_file_exists("/run/udev/control"))
		return true;
	return !qc_file_read(QC_PATH("/sys/class/net/%s/ifindex", probe->name),
			     index, sizeof(index)) &&
	       qc_file_exists(QC_PATH("/run/udev/data/n%s", index));
}

bool qc_pci_await_interface(const char *address, char name[QC_NAME_SIZE])
{
	struct probe probe = { address, name };

	qc_poll_until(has_settled_interface, &probe, PROBE_LIMIT);
	return qc_pci_interfaces(address, name);
}

/* To unbind a device that VFIO has lent out would wait for ever. */
int qc_pci_restore(const json_t *saved, struct qc_error *err)
{
	const char *address = qc_json_text(saved, "address");

	if (qc_pci_is_bound_for_dpdk(address) && qc_pci_is_open(address))
		return qc_cannot(err, "another program has %s open", address);
	if (bind_to(address, qc_json_text(saved, "driver"), err))
		return -1;
	if (qc_file_write(DEVICE(address, "driver_override"),
			  qc_json_text(saved, "driver_override")))
		return qc_cannot(err,
				 "cannot reset the driver_override of %s: %m",
				 address);
	return 0;
}
