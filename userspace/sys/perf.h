/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sampling with perf(1), while something else is measured:
 *
 *	qc_perf_start(&perf, &options);
 *	... wait ...
 *	qc_perf_finish(&perf, &profile);
 *
 * Neither fails. Without perf or the right to use it, the profile is not
 * measured, and says why. Sampling slows the CPUs, so time them apart from it.
 */
#ifndef QC_SYS_PERF_H
#define QC_SYS_PERF_H

#include <stdio.h>

#include "base/process.h"
#include "record/profile/profile.h"
#include "sys/perf_script.h"

/* Prime, so as not to keep step with a timer. */
#define QC_PERF_HZ 997

/**
 * struct qc_perf_options - zeroed, it samples all work on all CPUs
 * @process: only this one, with its callers in user space
 * @receiving: only the kernel's receive polls, and all that they call
 * @capped: stop early rather than keep more than about 100,000 samples
 * @hz: samples a second on each CPU; 0 is QC_PERF_HZ
 * @event: perf's name for it; NULL is cycles, or else the timer
 */
struct qc_perf_options {
	pid_t process;
	bool receiving;
	bool capped;
	unsigned int hz;
	const char *event;
};

struct qc_perf {
	char program[PATH_MAX];
	struct qc_child child;
	bool receiving;
	int data;
	int log;
	int control;
	const char *failure;
};

/* Returns once perf is sampling. */
void qc_perf_start(struct qc_perf *perf, const struct qc_perf_options *options);

/* Stops it, and fills the zeroed @profile, ranked. */
void qc_perf_finish(struct qc_perf *perf, struct qc_profile *profile);

/*
 * The steps of qc_perf_finish(), for other readers. The first three return why
 * they failed, or NULL. qc_perf_read() runs perf with @args on the samples, and
 * gives its output to @parse, which fails only for memory.
 * qc_perf_read_samples() loads @script's kernel symbols, which the caller frees.
 */
const char *qc_perf_stop(struct qc_perf *perf);
const char *qc_perf_read(struct qc_perf *perf, const char *const *args,
			 int (*parse)(FILE *text, void *data), void *data);
const char *qc_perf_read_samples(struct qc_perf *perf, struct qc_perf_script *script);
void qc_perf_close(struct qc_perf *perf);

/* What qc_perf_finish() takes of a sample: its count, its function and its lock. */
int qc_perf_count_sample(void *stacks, struct qc_perf_sample *sample);

#endif /* QC_SYS_PERF_H */
