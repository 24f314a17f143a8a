/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Measuring what the probes of source/bpf/polls.bpf.c cost, before they are attached.
 * Each function fills a part of the program's costs, and fails with errno if
 * such probes do not work here.
 */
#ifndef QC_SOURCE_BPF_CALIBRATE_H
#define QC_SOURCE_BPF_CALIBRATE_H

struct polls_bpf;

int qc_calibrate_tracepoints(struct polls_bpf *bpf);

/* After the above. */
int qc_calibrate_fentry(struct polls_bpf *bpf);

int qc_calibrate_kprobes(struct polls_bpf *bpf);

#endif /* QC_SOURCE_BPF_CALIBRATE_H */
