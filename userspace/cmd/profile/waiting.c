// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <errno.h>
#include <inttypes.h>

#include "cmd/profile/waiting.h"
#include "sys/bpf.h"
#include "sys/machine.h"

/* It uses struct qc_turn. */
#include <waits.skel.h>

static int take_turn(void *data, void *turn, size_t size)
{
	struct qc_waiting *waiting = data;

	if (size == sizeof(struct qc_turn) && qc_switches_add(&waiting->switches, turn, 0))
		waiting->out_of_memory = true;
	/* A busy command could otherwise keep a step from ever ending. */
	return qc_now() < waiting->step_ends_ns ? 0 : -EAGAIN;
}

/* 0, or a negative errno. */
static int load(struct qc_waiting *waiting)
{
	LIBBPF_OPTS(bpf_test_run_opts, once);
	struct waits_bpf *bpf = waits_bpf__open();

	waiting->bpf = bpf;
	if (!bpf || waits_bpf__load(bpf))
		return -errno;
	waiting->ring = ring_buffer__new(bpf_map__fd(bpf->maps.switches), take_turn, waiting, NULL);
	if (!waiting->ring)
		return -errno;
	return bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.introduce), &once) ?:
		       waits_bpf__attach(bpf);
}

static void unload(struct qc_waiting *waiting)
{
	ring_buffer__free(waiting->ring);
	waits_bpf__destroy(waiting->bpf);
	qc_switches_finish(&waiting->switches);
}

static int load_quietly(struct qc_waiting *waiting, struct qc_error *err)
{
	int ret;

	qc_silence_libbpf();
	ret = load(waiting);
	if (ret == -EPERM)
		return qc_cannot(err, "--wait may not load its BPF program; run as root");
	if (ret)
		return qc_cannot(
			err,
			"--wait cannot load its BPF program: %s; use Linux 5.10 or later, with BTF",
			strerror(-ret));
	return 0;
}

int qc_waiting_start(struct qc_waiting *waiting, struct qc_waits *waits, struct qc_error *err)
{
	struct timespec tick;

	*waiting = (struct qc_waiting){ .switches.waits = waits };
	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	waits->tick_ns = tick.tv_nsec;
	/* The symbols come second, so as to include the program's own. */
	if (load_quietly(waiting, err) ||
	    qc_kallsyms_load(&waiting->switches.symbols, "/proc/kallsyms", err)) {
		unload(waiting);
		return -1;
	}
	waiting->began_ns = qc_now();
	return 0;
}

void qc_waiting_step(struct qc_waiting *waiting)
{
	waiting->step_ends_ns = qc_now() + QC_SEC / 2;
	ring_buffer__consume(waiting->ring);
}

/* A thread that never wakes has told nothing, and may be the whole answer. */
static void take_unfinished(struct qc_waiting *waiting, u64 now)
{
	int fd = bpf_map__fd(waiting->bpf->maps.threads);
	const u64 *previous = NULL;
	struct qc_turn turn;
	u64 key;

	for (; !bpf_map_get_next_key(fd, previous, &key); previous = &key)
		if (!bpf_map_lookup_elem(fd, &key, &turn) &&
		    qc_switches_add(&waiting->switches, &turn, now))
			waiting->out_of_memory = true;
}

static void note_losses(struct qc_profiling *run, u64 switches, u64 threads)
{
	if (switches)
		qc_profiling_note(
			run,
			qc_intern("%" PRIu64
				  " waits came too fast to be kept, so counts and sums are low.",
				  switches));
	if (threads)
		qc_profiling_note(run,
				  qc_intern("%" PRIu64
					    " threads were not followed, as there were over %d at once.",
					    threads, QC_WAIT_THREADS));
}

int qc_waiting_finish(struct qc_waiting *waiting, struct qc_error *err)
{
	struct qc_waits *waits = waiting->switches.waits;
	u64 now;

	waits_bpf__detach(waiting->bpf);
	now = qc_now();
	waiting->step_ends_ns = UINT64_MAX;
	ring_buffer__consume(waiting->ring);
	take_unfinished(waiting, now);
	waits->run.machine = *qc_this_machine();
	waits->run.time_ns = qc_read_clock(CLOCK_REALTIME);
	waits->run.duration_ns = now - waiting->began_ns;
	note_losses(&waits->run, waiting->bpf->bss->lost_switches, waiting->bpf->bss->lost_threads);
	unload(waiting);
	if (waiting->out_of_memory)
		return qc_no_memory(err);
	if (!waits->count)
		return qc_cannot(
			err,
			"the scheduler's tracepoints never showed the command; measure for longer");
	return 0;
}
