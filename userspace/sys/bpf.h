/* SPDX-License-Identifier: GPL-2.0 */
/* What the loaders of the BPF programs share. */
#ifndef QC_SYS_BPF_H
#define QC_SYS_BPF_H

#include <bpf/libbpf.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

/* For good, unless the user asks for its messages. */
static inline void qc_silence_libbpf(void)
{
	if (!getenv("QCYCLES_BPF_LOG"))
		libbpf_set_print(NULL);
}

/*
 * While it is switched off, fentry and kprobes attach and never run. They also leave a
 * flag behind, for which the kernel later warns, and ends all tracing until a reboot.
 */
static inline bool qc_has_ftrace(void)
{
	char enabled[8];

	qc_file_read("/proc/sys/kernel/ftrace_enabled", enabled, sizeof(enabled));
	return *enabled != '0';
}

/* The number by which BPF knows our network namespace, or 0 and errno. */
static inline u32 qc_own_netns(void)
{
	struct stat link;

	return stat("/proc/self/ns/net", &link) ? 0 : link.st_ino;
}

#endif /* QC_SYS_BPF_H */
