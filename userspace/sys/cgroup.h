/* SPDX-License-Identifier: GPL-2.0 */
#ifndef QC_SYS_CGROUP_H
#define QC_SYS_CGROUP_H

/* Opens the cgroup that every socket of the machine is under, or returns -1. */
int qc_cgroup_open_root(void);

#endif /* QC_SYS_CGROUP_H */
