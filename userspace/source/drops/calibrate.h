/* SPDX-License-Identifier: GPL-2.0 */
/* What counting a drop costs on this machine. */
#ifndef QC_SOURCE_DROPS_CALIBRATE_H
#define QC_SOURCE_DROPS_CALIBRATE_H

struct drops_bpf;

/* While no probe is attached. It leaves the maps empty. Failure is -1, with errno. */
int qc_calibrate_drops(struct drops_bpf *bpf, double *ns);

#endif /* QC_SOURCE_DROPS_CALIBRATE_H */
