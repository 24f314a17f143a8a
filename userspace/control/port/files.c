// SPDX-License-Identifier: GPL-2.0
/* Settings that are files: a device's sysctls, and its queues in sysfs. */
#include <glob.h>
#include <sys/stat.h>

#include "base/file.h"
#include "control/port/kinds.h"

/* The value is the file's text, and the request its name, less the device's. */
static void add_file(struct qc_reading *reading, const char *text, const char *request,
		     const char *name, bool optional)
{
	struct qc_port_setting setting = { .value = (char *)text,
					   .size = strlen(text),
					   .request = (char *)request,
					   .request_size = strlen(request),
					   .optional = optional };

	qc_setting_add(reading, setting, "%s", name);
}

/* glob() could take some of a name's characters for a pattern. */
static const char *escape(char escaped[PATH_MAX], const char *name)
{
	char *to = escaped;

	for (; *name; name++) {
		*to++ = '\\';
		*to++ = *name;
	}
	*to = '\0';
	return escaped;
}

#define ESCAPED(name) escape(((struct qc_path_buffer){}).text, name)

static bool read_writable(const char *path, char text[QC_MASK_SIZE])
{
	struct stat file;

	return !stat(path, &file) && file.st_mode & 0200 && !qc_file_read(path, text, QC_MASK_SIZE);
}

/* Each has a twin in finer units. Two make the kernel log a complaint. */
static const char *const superseded[] = { "base_reachable_time", "retrans_time", "unres_qlen" };

static void read_group(struct qc_reading *reading, const char *group)
{
	char text[QC_MASK_SIZE];
	glob_t found;
	size_t i;

	if (glob(QC_PATH("/proc/sys/net/%s/%s/*", group, ESCAPED(reading->device->name)), 0, NULL,
		 &found))
		return;
	for (i = 0; i < found.gl_pathc; i++) {
		const char *name = basename(found.gl_pathv[i]);
		const char *request = QC_PATH("%s/%s", group, name);

		if (qc_name_index(superseded, QC_ARRAY_SIZE(superseded), name) < 0 &&
		    read_writable(found.gl_pathv[i], text))
			add_file(reading, text, request, QC_PATH("the sysctl %s", request), false);
	}
	globfree(&found);
}

static int read_sysctls(struct qc_reading *reading)
{
	static const char *const groups[] = { "ipv4/conf", "ipv4/neigh", "ipv6/conf", "ipv6/neigh",
					      "mpls/conf" };
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(groups) && !reading->device->survives; i++)
		read_group(reading, groups[i]);
	return 0;
}

static int write_sysctl(const struct qc_device *device, const struct qc_port_setting *setting)
{
	const char *group = setting->request, *name = basename(group);

	return qc_file_write(QC_PATH("/proc/sys/net/%.*s%s/%s", (int)(name - group), group,
				     device->name, name),
			     setting->value);
}

/* Backwards, as addr_gen_mode may need the stable_secret. */
const struct qc_setting_kind qc_sysctls = {
	.name = "sysctls",
	.reach = QC_REACH_DOWN,
	.flags = QC_BACKWARDS | QC_SHARED,
	.read = read_sysctls,
	.write = write_sysctl,
};

#define SYSFS_FILES                                                     \
	"{gro_flush_timeout,napi_defer_hard_irqs,threaded,"             \
	"queues/*/{rps_cpus,rps_flow_cnt,xps_cpus,xps_rxqs,tx_maxrate," \
	"byte_queue_limits/{limit_max,limit_min,hold_time,stall_thrs}}}"

/* Until it first opens a port, a driver may show queues that it will not use, and no XPS. */
static void add_sysfs_file(struct qc_reading *reading, const char *text, const char *name)
{
	bool may_be_new = !reading->device->is_up && strchr(name, '/');

	if (!may_be_new || !strstr(name, "xps_cpus") || text[strspn(text, "0,")])
		add_file(reading, text, name, name, may_be_new);
}

static int read_sysfs(struct qc_reading *reading)
{
	const struct qc_device *device = reading->device;
	size_t i, skip = strlen(QC_PATH("/sys/class/net/%s/", device->name));
	char text[QC_MASK_SIZE];
	glob_t found;

	if (!device->in_sysfs || (!device->is_port && device->reach < QC_REACH_ANY) ||
	    glob(QC_PATH("/sys/class/net/%s/" SYSFS_FILES, ESCAPED(device->name)), GLOB_BRACE, NULL,
		 &found))
		return 0;
	for (i = 0; i < found.gl_pathc; i++)
		if (read_writable(found.gl_pathv[i], text))
			add_sysfs_file(reading, text, found.gl_pathv[i] + skip);
	globfree(&found);
	return 0;
}

static int write_sysfs(const struct qc_device *device, const struct qc_port_setting *setting)
{
	return qc_file_write(QC_PATH("/sys/class/net/%s/%s", device->name,
				     (const char *)setting->request),
			     setting->value);
}

/* Drivers set XPS as they open the port. */
const struct qc_setting_kind qc_sysfs_files = {
	.name = "sysfs files",
	.reach = QC_REACH_RESET,
	.flags = QC_NEEDS_CPUS | QC_DRIVER_SETS,
	.read = read_sysfs,
	.write = write_sysfs,
};
