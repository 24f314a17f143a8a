/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Trying on a veth what was saved, to learn whether this kernel takes it back. That
 * is in a namespace of its own, and so touches nothing.
 */
#ifndef QC_CONTROL_REHEARSAL_H
#define QC_CONTROL_REHEARSAL_H

#include "control/port/setting.h"

/* Afterwards qc_setting_is_left() holds for those of @settings that did not come back. */
void qc_rehearse_tc(const struct qc_device *device, json_t *settings);

/* Whether an upper device, as in devices.h, could be made. */
bool qc_rehearse_device(json_t *entry);

#endif /* QC_CONTROL_REHEARSAL_H */
