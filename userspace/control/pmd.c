// SPDX-License-Identifier: GPL-2.0
/* DPDK's build puts each driver's PCI ids in its file, as JSON, for dpdk-pmdinfo. */
#include <stdlib.h>

#include "base/file.h"
#include "base/json.h"
#include "base/mapping.h"
#include "control/pmd.h"

#define MARK "PMD_INFO_STRING= "
#define ANY_ID 0xffff

struct search {
	json_int_t vendor;
	json_int_t device;
	bool any_listed;
	bool found;
};

static json_int_t read_id(const char *address, const char *name)
{
	char text[16];

	qc_file_read(QC_PATH("/sys/bus/pci/devices/%s/%s", address, name), text, sizeof(text));
	return strtol(text, NULL, 16);
}

static bool fits(const json_t *id, json_int_t wanted)
{
	return json_integer_value(id) == wanted || json_integer_value(id) == ANY_ID;
}

static void search_driver(struct search *search, const char *text, size_t length)
{
	json_error_t fault;
	json_t *info = qc_json_parse(text, length, &fault), *ids;
	size_t i;

	search->any_listed |= !!info;
	json_array_foreach(json_object_get(info, "pci_ids"), i, ids)
		search->found |= fits(json_array_get(ids, 0), search->vendor) &&
				 fits(json_array_get(ids, 1), search->device);
	json_decref(info);
}

static void search_file(struct search *search, const char *path)
{
	struct qc_mapping file;
	const char *at, *end;

	if (qc_map(&file, path))
		return;
	end = file.bytes + file.size;
	for (at = file.bytes; (at = memmem(at, end - at, MARK, strlen(MARK)));) {
		at += strlen(MARK);
		search_driver(search, at, strnlen(at, end - at));
	}
	qc_unmap(&file);
}

/* Each file that holds code has one line that says so. */
int qc_pmd_check(pid_t process, const char *address, struct qc_error *err)
{
	struct search search = { .vendor = read_id(address, "vendor"),
				 .device = read_id(address, "device") };
	FILE *maps = fopen(QC_PATH("/proc/%d/maps", process), "re");
	char line[PATH_MAX];

	while (maps && !search.found && fgets(line, sizeof(line), maps)) {
		line[strcspn(line, "\n")] = '\0';
		if (strstr(line, " r-xp ") && strchr(line, '/'))
			search_file(&search, strchr(line, '/'));
	}
	if (maps)
		fclose(maps);
	if (search.found || !search.any_listed)
		return 0;
	return qc_cannot(
		err,
		"dpdk-cap has no driver for the NIC %04llx:%04llx at %s; install its librte-net package, or leave out --rebind",
		search.vendor, search.device, address);
}
