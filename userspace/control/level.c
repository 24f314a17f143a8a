// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "base/file.h"
#include "control/level.h"
#include "source/hooks/debugfs.h"

#define LEVEL_FILE QC_PATH("%s/qcycles/level", qc_debugfs_root())

void qc_get_level(char level[QC_NAME_SIZE])
{
	qc_file_read(LEVEL_FILE, level, QC_NAME_SIZE);
}

int qc_set_level(const char *level, struct qc_error *err)
{
	char now[QC_NAME_SIZE];

	qc_get_level(now);
	if (*level && strcmp(level, now) != 0 && qc_file_write(LEVEL_FILE, level) &&
	    errno != ENOENT)
		return qc_cannot(err,
				 "cannot write %s: %m; check that the kernel is not locked down",
				 LEVEL_FILE);
	return 0;
}
