/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What other programs have attached to a device, which only they can attach
 * again. Each function names one such thing, or returns NULL.
 */
#ifndef QC_CONTROL_ATTACHED_H
#define QC_CONTROL_ATTACHED_H

#include "control/port/setting.h"

const char *qc_attached_xdp(const struct qc_device *device);
const char *qc_attached_tcx(const struct qc_device *device);
const char *qc_attached_nftables(const struct qc_device *device);
const char *qc_attached_socket(const struct qc_device *device);
const char *qc_attached_group(const struct qc_device *device);

#endif /* QC_CONTROL_ATTACHED_H */
