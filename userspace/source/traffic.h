/* SPDX-License-Identifier: GPL-2.0 */
/* The shell command that --traffic gives. */
#ifndef QC_SOURCE_TRAFFIC_H
#define QC_SOURCE_TRAFFIC_H

#include "base/process.h"

/* @port is for $QCYCLES_PORT, and @path, unless NULL, for $QCYCLES_PATH. */
int start_traffic(struct qc_child *child, const char *command, const char *port, const char *path,
		  struct qc_error *err);

#endif /* QC_SOURCE_TRAFFIC_H */
