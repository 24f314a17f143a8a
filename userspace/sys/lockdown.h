/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's lockdown, which Secure Boot turns on. */
#ifndef QC_SYS_LOCKDOWN_H
#define QC_SYS_LOCKDOWN_H

#include <stdbool.h>

#define QC_SECURITYFS "/sys/kernel/security"

/* Each level refuses all that the one before does. */
enum qc_lockdown {
	QC_LOCKDOWN_UNKNOWN, /* securityfs is not mounted */
	QC_LOCKDOWN_NONE,
	QC_LOCKDOWN_INTEGRITY, /* unsigned modules, writing debugfs, mapping PCI devices */
	QC_LOCKDOWN_CONFIDENTIALITY, /* kprobes, and BPF that reads the kernel's memory */
};

enum qc_lockdown qc_lockdown(void);

bool qc_modules_need_signing(void);

#endif /* QC_SYS_LOCKDOWN_H */
