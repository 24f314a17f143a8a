/* SPDX-License-Identifier: GPL-2.0 */
/* The kprobes of source/bpf/polls.bpf.c, on the function that the user wants timed. */
#ifndef QC_SOURCE_BPF_FUNCTION_H
#define QC_SOURCE_BPF_FUNCTION_H

#include "base/text.h"

struct polls_bpf;

/* Fails unless the running kernel has one such function, and has kprobes. */
int qc_function_check(const char *function, u64 *address, struct qc_error *err);

/* After the above, and once the kprobes' cost has been measured. */
int qc_function_attach(struct polls_bpf *bpf, const char *function, u64 address,
		       struct qc_error *err);

#endif /* QC_SOURCE_BPF_FUNCTION_H */
