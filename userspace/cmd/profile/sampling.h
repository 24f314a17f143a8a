/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile of work on all CPUs, from perf and a port's packet count:
 *
 *	qc_sampling_start(&sampling, &options, err);
 *	... qc_sampling_step(&sampling), about once a second and at the end ...
 *	qc_sampling_finish(&sampling, &hot, err);
 *	qc_sampling_close(&sampling);
 */
#ifndef QC_CMD_PROFILE_SAMPLING_H
#define QC_CMD_PROFILE_SAMPLING_H

#include "cmd/profile/packet_count.h"
#include "sys/kallsyms.h"
#include "sys/perf.h"

/**
 * struct qc_sampling_options - each may be 0
 * @interface: whose packets to count
 * @source: what counts them
 * @sent: count those that it sends
 * @event: perf's name for what to sample on
 * @hz: samples a second on each CPU
 * @annotate: a function to disassemble
 */
struct qc_sampling_options {
	const char *interface;
	const char *source;
	bool sent;
	const char *event;
	unsigned int hz;
	const char *annotate;
};

/* Only samples of this time count, so that they and the packets agree. */
struct qc_window {
	u64 from_ns;
	u64 to_ns;
};

struct qc_sampling {
	struct qc_sampling_options options;
	struct qc_packet_count count;
	struct qc_perf perf;
	struct qc_window window;
	const char *refused; /* why the timer stands in for the chosen event */
	u64 room; /* for perf's samples, in bytes */
	bool full;
	u64 first_tsc;
	u64 first_ns;
};

/* A failure leaves nothing to close. */
int qc_sampling_start(struct qc_sampling *sampling, const struct qc_sampling_options *options,
		      struct qc_error *err);

/* False once the samples have filled their room. The profile then ends there. */
bool qc_sampling_step(struct qc_sampling *sampling);

/* Fills the zeroed @hot. A profile with no work in it is a failure. */
int qc_sampling_finish(struct qc_sampling *sampling, struct qc_hotspots *hot, struct qc_error *err);
void qc_sampling_close(struct qc_sampling *sampling);

/**
 * struct qc_script - reading the output of perf with qc_script_args
 * @hot: gets the chains, the event and the weights; it has its queues already
 * @window: which samples
 * @lost: how many perf had no room for
 * @nameless: how many were in the kernel, and had no symbol
 * @kernel: its symbols, or none
 */
struct qc_script {
	struct qc_hotspots *hot;
	struct qc_window window;
	u64 lost;
	u64 nameless;
	struct qc_kallsyms kernel;
};

extern const char *const qc_script_args[];

/* For qc_perf_read(), with a struct qc_script. */
int qc_script_parse(FILE *text, void *script);
int qc_annotation_parse(FILE *text, void *script);

#endif /* QC_CMD_PROFILE_SAMPLING_H */
