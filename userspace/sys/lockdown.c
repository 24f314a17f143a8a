// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/file.h"
#include "sys/lockdown.h"

enum qc_lockdown qc_lockdown(void)
{
	char modes[64];

	qc_file_read(QC_SECURITYFS "/lockdown", modes, sizeof(modes));
	if (strstr(modes, "[confidentiality]"))
		return QC_LOCKDOWN_CONFIDENTIALITY;
	if (strstr(modes, "[integrity]"))
		return QC_LOCKDOWN_INTEGRITY;

	/* The mount point exists only in a kernel that has securityfs. */
	if (qc_file_exists(QC_SECURITYFS) && !qc_file_exists(QC_SECURITYFS "/lsm"))
		return QC_LOCKDOWN_UNKNOWN;
	return QC_LOCKDOWN_NONE;
}

bool qc_modules_need_signing(void)
{
	char enforced[64];

	qc_file_read("/sys/module/module/parameters/sig_enforce", enforced, sizeof(enforced));
	return enforced[0] == 'Y' || qc_lockdown() >= QC_LOCKDOWN_INTEGRITY;
}
