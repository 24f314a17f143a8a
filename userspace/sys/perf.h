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
#include "record/profile.h"
#include "sys/kallsyms.h"

/* Prime, so as not to keep step with a timer. */
#define QC_PERF_HZ 997

/**
 * struct qc_perf_options - zeroed, it samples all work on all CPUs
 * @cpus: only these, as in "0,2-3"
 * @process: only this one, with its callers in user space
 * @receiving: only the kernel's receive polls, and all that they call
 * @capped: stop early rather than keep more than about 100,000 samples
 * @hz: samples a second on each CPU; 0 is QC_PERF_HZ
 * @event: perf's name for it; NULL is cycles, or else the timer
 */
struct qc_perf_options {
	const char *cpus;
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
 * Adds the samples in the output of "perf script -F ip,sym,dso", which has call
 * chains, to @profile. Fails only for memory.
 */
int qc_perf_parse(struct qc_profile *profile, FILE *script, bool receiving,
		  const struct qc_kallsyms *kernel);

/*
 * The steps of qc_perf_finish(), for other readers. The first two return why
 * they failed, or NULL. qc_perf_read() runs perf with @args on the samples, and
 * gives its output to @parse, which fails only for memory.
 */
const char *qc_perf_stop(struct qc_perf *perf);
const char *qc_perf_read(struct qc_perf *perf, const char *const *args,
			 int (*parse)(FILE *text, void *data), void *data);
void qc_perf_close(struct qc_perf *perf);

/* Splits a line of a call chain in place. False if it is none. */
bool qc_perf_frame(char *line, const char **name, const char **module);

/*
 * Corrects a frame. perf may name a section's first function by the section's
 * mark, and when it can read /proc/kcore it puts modules' functions in the kernel.
 */
void qc_perf_correct(const struct qc_kallsyms *kernel, u64 address, const char **name,
		     const char **module);

/* What a function in a call chain says about the sample. */
enum qc_role {
	QC_ROLE_LOCK = 1,
	QC_ROLE_POLL = 2,
	QC_ROLE_IDLE = 4,
	QC_ROLE_INTERRUPT = 8,
};

unsigned int qc_perf_roles(const char *name);

#endif /* QC_SYS_PERF_H */
