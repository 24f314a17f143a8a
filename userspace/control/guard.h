/* SPDX-License-Identifier: GPL-2.0 */
/* Refusing to take a port away from those who use it. */
#ifndef QC_CONTROL_GUARD_H
#define QC_CONTROL_GUARD_H

#include <stdio.h>

#include "base/error.h"
#include "sys/link.h"

/* What depends on the port, as in "the address 192.0.2.1"; or NULL. */
const char *qc_port_user(const struct qc_link *link);

/* The function of a hook on @interface, other than capmod's, in /proc/net/ptype. */
const char *qc_find_tap(FILE *ptype, const char *interface);

#endif /* QC_CONTROL_GUARD_H */
