/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's memory, in bytes. */
#ifndef QC_SYS_MEMORY_H
#define QC_SYS_MEMORY_H

#include "base/value.h"

/* Unreclaimable slab, vmalloc and per-CPU memory. Whole pages are not in it. */
struct qc_figure qc_kernel_memory(void);

/* What programs can still take without swapping. */
struct qc_figure qc_available_memory(void);

/* A loaded module's code and static data. */
struct qc_figure qc_module_memory(const char *name);

#endif /* QC_SYS_MEMORY_H */
