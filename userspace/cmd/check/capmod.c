// SPDX-License-Identifier: GPL-2.0
/* Whether this kernel would load capmod, without trying: that would taint it. */
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cmd/check/check.h"
#include "control/capmod.h"
#include "sys/keys.h"
#include "sys/lockdown.h"
#include "sys/sysfs.h"

#define SIGN_IT "sign it with an enrolled key, as qcycles-dkms does"
#define ENROL_IT "enrol it with mokutil --import, and reboot"
#define TRY_IT "to find out, load it with modprobe or insmod"

static const char *judge_signature(const char *module)
{
	static const char *const faults[] = {
		[QC_KEY_HIDDEN] = "and the kernel's keys cannot be seen from here; " TRY_IT,
		[QC_KEY_ABSENT] = "a key that the kernel lacks; " ENROL_IT,
		[QC_KEY_OTHER] = "but not by the kernel's key of that name; " ENROL_IT,
		[QC_KEY_NAMED] = "which may or may not be the kernel's key of that name; " TRY_IT,
	};
	char signer[QC_MODINFO_SIZE], serial[QC_MODINFO_SIZE];
	enum qc_key key;

	if (!qc_modinfo(signer, module, "signer") || !*signer)
		return "is not signed, which this kernel demands; " SIGN_IT;
	if (geteuid())
		return "must be signed with a key that only root can look for; run it with sudo";
	qc_modinfo(serial, module, "sig_key");
	key = qc_kernel_key(signer, serial);
	if (key == QC_KEY_PRESENT)
		return NULL;
	return qc_intern("is signed by '%s', %s", signer, faults[key]);
}

/* Why the kernel would refuse @module, a path or a name, or NULL. */
static const char *judge(const char *module)
{
	char built_for[QC_MODINFO_SIZE];
	struct utsname system = {};

	if (!qc_modinfo(built_for, module, "vermagic") || !*built_for)
		return "is no module that modinfo can read; install kmod, or run make";
	built_for[strcspn(built_for, " ")] = '\0';
	uname(&system);
	if (strcmp(built_for, system.release) != 0)
		return qc_intern("was built for Linux %s; install linux-headers-%s and run make",
				 built_for, system.release);
	return qc_modules_need_signing() ? judge_signature(module) : NULL;
}

/* "" is the one that modprobe finds. */
static void check_file(struct qc_checks *checks, const char *file)
{
	const char *name = *file ? file : "the installed capmod.ko";
	const char *fault = judge(*file ? file : "capmod");

	if (fault)
		qc_check_add(checks, "capmod", QC_CHECK_UNAVAILABLE, "%s %s", name, fault);
	else
		qc_check_add(checks, "capmod", QC_CHECK_OK, "%s is built for this kernel%s", name,
			     qc_modules_need_signing() ? ", which has the key that signed it" : "");
}

/* Even while it is loaded, compare must be able to load it again. */
void qc_check_capmod(struct qc_checks *checks)
{
	struct qc_value disabled = qc_sysfs_number("/proc/sys/kernel/modules_disabled", NULL);
	char file[PATH_MAX];
	struct qc_error err;

	if (!disabled.measured || disabled.n)
		qc_check_add(checks, "capmod", QC_CHECK_UNAVAILABLE,
			     "this kernel loads no modules; for compare, boot one that does");
	else if (qc_capmod_find(file, &err))
		qc_check_add(checks, "capmod", QC_CHECK_UNAVAILABLE, "%s", err.text);
	else
		check_file(checks, file);
}
