/* SPDX-License-Identifier: GPL-2.0 */
/* What the loaders of the BPF programs share. */
#ifndef QC_SYS_BPF_H
#define QC_SYS_BPF_H

#include <bpf/libbpf.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <qcycles/base.h>

/* For good, unless the user asks for its messages. */
static inline void qc_silence_libbpf(void)
{
	if (!getenv("QCYCLES_BPF_LOG"))
		libbpf_set_print(NULL);
}

/* The number by which BPF knows our network namespace, or 0 and errno. */
static inline u32 qc_own_netns(void)
{
	struct stat link;

	return stat("/proc/self/ns/net", &link) ? 0 : link.st_ino;
}

#endif /* QC_SYS_BPF_H */
