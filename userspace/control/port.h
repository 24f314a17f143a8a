/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Saving all the settings of a port and of the devices on it, and putting them
 * back. A saved port has its "devices", and each of those its "settings" by kind.
 */
#ifndef QC_CONTROL_PORT_H
#define QC_CONTROL_PORT_H

#include "control/port/setting.h"

/* It only reads. NULL on failure. */
json_t *qc_port_save(const struct qc_link *link, enum qc_reach reach, struct qc_error *err);

/* The port's own entry among the devices. */
json_t *qc_port_entry(const json_t *port);

/* Those of one @kind that a device's @entry holds, or NULL. */
json_t *qc_port_settings(const json_t *entry, const struct qc_setting_kind *kind);

/* Calls @work on each device that is still there, in its namespace. */
void qc_port_each(const json_t *port,
		  void (*work)(const struct qc_device *device, json_t *entry, void *data),
		  void *data);

/**
 * struct qc_leftovers - arrays of what could not be restored, by name
 * @failed: for no known reason
 * @waiting: as a CPU has gone offline
 */
struct qc_leftovers {
	json_t *failed;
	json_t *waiting;
};

/*
 * With @remake, the devices that a rebind destroyed are made again. Any other that
 * has gone took our changes with it. @port then notes what is left.
 */
void qc_port_restore(json_t *port, bool remake, struct qc_leftovers *left);

/*
 * What changes while we leave the port alone is somebody else's doing, and stays.
 * That time begins at the save or with the first of these. The second ends it, and
 * returns false if it had not begun. Only if it is @late does that hold for the NIC's
 * own settings: during a run, irqbalance and the like are undone.
 */
void qc_port_observe(json_t *port);
bool qc_port_yield(json_t *port, bool late);

/* The second keeps a restore from setting it down again. */
bool qc_port_was_down(const json_t *port);
void qc_port_stay_up(json_t *port);

/* For another try at what is left, without undoing what was done since. */
void qc_port_renew(json_t *port);

/* Writes the port's own settings of @kind, as far as they fit it now. */
void qc_port_reapply(const json_t *port, const struct qc_setting_kind *kind);

/* What the port has of @kind now, to be freed. */
json_t *qc_port_read(const json_t *port, const struct qc_setting_kind *kind);

#endif /* QC_CONTROL_PORT_H */
