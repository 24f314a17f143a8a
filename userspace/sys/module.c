// SPDX-License-Identifier: GPL-2.0
#include <sys/utsname.h>

#include "base/file.h"
#include "sys/module.h"

static const char *match_module(char *path, void *file)
{
	return !strcmp(basename(path), file) ? file : NULL;
}

/* /sys/module shows a built-in module only if it has parameters or a version. */
static bool is_built_in(const char *name)
{
	struct utsname kernel;

	uname(&kernel);
	return qc_file_find(QC_PATH("/lib/modules/%s/modules.builtin", kernel.release),
			    match_module, QC_PATH("%s.ko", name));
}

bool qc_module_needs_no_loading(const char *name)
{
	return qc_file_exists(QC_PATH("/sys/module/%s", name)) ||
	       !qc_file_exists("/proc/modules") || is_built_in(name);
}
