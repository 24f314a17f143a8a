// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "base/clock.h"
#include "source/bpf/calibrate.h"
#include "source/bpf/poll_counts.h"

#include <polls.skel.h>

#define ROUNDS 128

/* The kernel keeps this empty function for trying out probes. */
#define TEST_FUNCTION "bpf_fentry_test1"

/* Nanoseconds. */
struct timing {
	u64 between; /* the two probes' timestamps */
	u64 clock; /* two timestamps in a row */
	u64 trigger; /* all of making them fire */
};

typedef void trigger_fn(struct polls_bpf *bpf);

/* To the name that it has. */
static void rename_self(struct polls_bpf *bpf)
{
	char name[16] = "";

	(void)bpf;
	prctl(PR_GET_NAME, name);
	prctl(PR_SET_NAME, name);
}

static void call_test_function(struct polls_bpf *bpf)
{
	LIBBPF_OPTS(bpf_test_run_opts, options);

	bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.fentry_timestamp), &options);
}

static int compare(const void *a, const void *b)
{
	return (*(u64 *)a > *(u64 *)b) - (*(u64 *)a < *(u64 *)b);
}

/* Of the middle half: no interrupt counts, and a coarse clock evens out. */
static u64 typical(u64 *values)
{
	unsigned int i;
	u64 sum = 0;

	qsort(values, ROUNDS, sizeof(*values), compare);
	for (i = ROUNDS / 4; i < ROUNDS - ROUNDS / 4; i++)
		sum += values[i];
	return (sum + ROUNDS / 4) / (ROUNDS / 2);
}

static struct timing take_timing(struct polls_bpf *bpf, trigger_fn *trigger)
{
	u64 between[ROUNDS], clock[ROUNDS], whole[ROUNDS];
	unsigned int i;

	for (i = 0; i < ROUNDS; i++) {
		u64 start = qc_now();

		bpf->bss->sample_ns = 0;
		trigger(bpf);
		whole[i] = qc_now() - start;
		between[i] = bpf->bss->sample_ns;
		clock[i] = bpf->bss->clock_ns;
	}
	return (struct timing){ typical(between), typical(clock), typical(whole) };
}

static struct bpf_link *attach(struct bpf_program *program, bool is_exit)
{
	if (bpf_program__type(program) == BPF_PROG_TYPE_KPROBE)
		return bpf_program__attach_kprobe(program, is_exit, TEST_FUNCTION);
	return bpf_program__attach(program);
}

static int time_pair(struct timing *timing, struct polls_bpf *bpf, struct bpf_program *first,
		     struct bpf_program *second, trigger_fn *trigger)
{
	struct bpf_link *enter = attach(first, false);
	struct bpf_link *leave = enter ? attach(second, true) : NULL;
	int cause = leave ? ENODATA : errno;

	*timing = (struct timing){};
	if (leave)
		*timing = take_timing(bpf, trigger);
	bpf_link__destroy(leave);
	bpf_link__destroy(enter);

	/* A probe may attach, and never fire. */
	errno = cause;
	return timing->between ? 0 : -1;
}

/* From one program of a tracepoint to the next is the way out and in again. */
int qc_calibrate_tracepoints(struct polls_bpf *bpf)
{
	struct timing timing;

	if (time_pair(&timing, bpf, bpf->progs.trace_timestamp, bpf->progs.trace_sample,
		      rename_self))
		return -1;
	bpf->bss->costs.span = timing.between;
	bpf->bss->costs.tracepoint = qc_sub(timing.between, timing.clock);
	return 0;
}

int qc_calibrate_fentry(struct polls_bpf *bpf)
{
	struct timing timing;

	if (time_pair(&timing, bpf, bpf->progs.fentry_timestamp, bpf->progs.fexit_sample,
		      call_test_function))
		return -1;
	/* The tracepoint napi_poll lies between the two. */
	bpf->bss->costs.span = timing.between + bpf->bss->costs.tracepoint;
	return 0;
}

int qc_calibrate_kprobes(struct polls_bpf *bpf)
{
	struct timing bare = take_timing(bpf, call_test_function), probed;
	int ret;

	bpf->bss->calibrating = true;
	ret = time_pair(&probed, bpf, bpf->progs.function_enter, bpf->progs.function_exit,
			call_test_function);
	bpf->bss->calibrating = false;
	bpf->bss->costs.call_inside = probed.between;
	bpf->bss->costs.call = probed.between +
			       qc_sub(probed.trigger, bare.trigger + probed.between);
	return ret;
}
