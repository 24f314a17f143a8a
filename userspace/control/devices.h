/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A port and the devices that stand on it, in any namespace. Each is an object,
 * which the journal keeps:
 *
 * namespace, index, name, kind: which it is
 * label: its name for the user, which says if it is in another namespace
 * master: its master's index, or 0
 * fate: what a rebind of the port does to it, from enum qc_fate
 * running: it is up, and has its carrier
 * has_lower: it stands on another device itself
 * lower, lower_namespace: the index of the device that it was made on, and where
 * make: the request that makes it there
 */
#ifndef QC_CONTROL_DEVICES_H
#define QC_CONTROL_DEVICES_H

#include "control/port/setting.h"

enum qc_fate {
	QC_REMADE,
	QC_SURVIVES,
	QC_DESTROYED,
};

/* An array that has the port first, and each device after one that it stands on. */
json_t *qc_devices_find(const struct qc_link *port);

enum qc_fate qc_device_fate(const json_t *entry);
void qc_device_name(char name[IFNAMSIZ], const json_t *entry);

/*
 * Fills in @device, but for its reach, age and is_port, and returns what @work does
 * in its namespace. If it or its namespace has gone, that is -1 with ENODEV.
 */
int qc_device_run(const json_t *entry, struct qc_device *device, int (*work)(void *data),
		  void *data);

/* Makes it again, under its old index. errno is ESRCH if its namespace has ended. */
int qc_device_make(const json_t *entry);

#endif /* QC_CONTROL_DEVICES_H */
