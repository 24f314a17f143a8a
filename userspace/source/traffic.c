// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "source/traffic.h"

/* Its standard output goes to our standard error, to keep --json clean. */
int start_traffic(struct qc_child *child, const char *command, const char *port, const char *path,
		  struct qc_error *err)
{
	const char *const argv[] = { "/bin/sh", "-c", command, NULL };
	const char *const variables[] = {
		"QCYCLES_PORT", port, path ? "QCYCLES_PATH" : NULL, path, NULL,
	};
	struct qc_spawn spawn = { .argv = argv,
				  .variables = variables,
				  .whole_group = true,
				  .stdio = { -1, STDERR_FILENO, STDERR_FILENO } };

	return qc_child_start(child, &spawn, err);
}
