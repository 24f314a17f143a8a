/* SPDX-License-Identifier: GPL-2.0 */
/* Looking up the function that the user wants timed. */
#ifndef QC_SYS_SYMBOL_H
#define QC_SYS_SYMBOL_H

#include <stdio.h>

#include "base/text.h"

/*
 * Fails, with the cause, unless @symbol names just one function in @kallsyms.
 * It is NAME or MODULE:NAME. Its @address is 0 if the kernel hides those.
 */
int qc_symbol_find(FILE *kallsyms, const char *symbol, u64 *address, struct qc_error *err);

#endif /* QC_SYS_SYMBOL_H */
