/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the kernel's and its modules' functions, by address. */
#ifndef QC_SYS_KALLSYMS_H
#define QC_SYS_KALLSYMS_H

#include "base/array.h"
#include "base/text.h"

struct qc_kallsym {
	u64 address;
	char *name;
	const char *module; /* "kernel", or a module */
	unsigned int tag; /* the caller's; it starts as 0 */
};

/* Starts zeroed. */
struct qc_kallsyms {
	QC_DECLARE_ARRAY(struct qc_kallsym, symbol, count);
};

/* Fails if the kernel hides the addresses. */
int qc_kallsyms_load(struct qc_kallsyms *symbols, const char *path, struct qc_error *err);

/* The function that holds @address, or NULL. */
struct qc_kallsym *qc_kallsyms_find(const struct qc_kallsyms *symbols, u64 address);

void qc_kallsyms_free(struct qc_kallsyms *symbols);

#endif /* QC_SYS_KALLSYMS_H */
