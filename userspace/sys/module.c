// SPDX-License-Identifier: GPL-2.0
#include <sys/utsname.h>

#include "base/file.h"
#include "sys/module.h"

/* /sys/module shows a built-in module only if it has parameters or a version. */
static bool is_built_in(const char *name)
{
	const char *wanted = QC_PATH("/%s.ko", name);
	struct utsname kernel;
	bool found = false;
	char line[512];
	FILE *file;

	uname(&kernel);
	file = fopen(QC_PATH("/lib/modules/%s/modules.builtin", kernel.release), "re");
	if (!file)
		return false;
	while (!found && fgets(line, sizeof(line), file))
		found = strstr(line, wanted);
	fclose(file);
	return found;
}

bool qc_module_needs_no_loading(const char *name)
{
	return qc_file_exists(QC_PATH("/sys/module/%s", name)) ||
	       !qc_file_exists("/proc/modules") || is_built_in(name);
}
