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

struct qc_sampling {
	struct qc_sampling_options options;
	struct qc_packet_count count;
	struct qc_perf perf;
	u64 from_ns; /* only samples of this time count, so that they and the packets agree */
	u64 to_ns;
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

/* Takes a sample into @hot, a struct qc_hotspots that has its queues already. */
int qc_sampling_take(void *hot, struct qc_perf_sample *sample);

/* Fills @hot's annotation, whose function is named. Returns why it cannot, or NULL. */
const char *qc_annotate(struct qc_hotspots *hot, struct qc_perf *perf,
			const struct qc_kallsyms *kernel);

#endif /* QC_CMD_PROFILE_SAMPLING_H */
