// SPDX-License-Identifier: GPL-2.0
/*
 * What the shared accounting adds to a poll loop, in ticks of the real TSC per
 * packet. It is used as the kernel's level "poll" uses it: two plain timestamps and
 * qc_account_busy() per poll, and in sampled polls a span per packet.
 *
 * Each round times the loop with and without it, back to back, so that a change
 * in the machine's speed hits both alike. The figures are medians of rounds,
 * which are short so that a busy machine preempts few of them.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include <qcycles/account.h>

#define BATCH 64
#define POLLS 512
#define ROUNDS 501
#define MAX_CORES 2

/* A dependent chain about as long as a lean driver's work on a packet. */
#define WORK_STEPS 24

/* Medians are taken of integers, so ticks are kept in thousandths. */
#define MILLI 1000
#define BIAS (1000 * MILLI)

struct core {
	_Alignas(128) struct qc_account account;
	struct qc_probe_cost cost;
	pthread_barrier_t *barrier;
	u64 digest;
	double bare; /* ticks per packet */
	double added;
};

static __always_inline void packet(struct core *core)
{
	u64 value = core->digest;

	/* As a loop, its exit would be predicted in some runs and not in others. */
#pragma GCC unroll 64
	for (int i = 0; i < WORK_STEPS; i++) {
		value *= 0x9e3779b97f4a7c15ULL;
		__asm__ volatile("" : "+r"(value));
	}
	core->digest = value + 1;
}

/* One copy, so that both loops run the very same code. */
static __attribute_noinline__ void bare_poll(struct core *core)
{
	for (int i = 0; i < BATCH; i++)
		packet(core);
}

static void sampled_packets(struct core *core, struct qc_sample *sample)
{
	for (int i = 0; i < BATCH; i++) {
		u64 begin = qc_span_begin(sample);

		packet(core);
		qc_span_end(sample, begin, QC_STAGE_HANDLER, &core->cost);
	}
}

static void accounted_poll(struct core *core)
{
	struct qc_poll poll = { .start = qc_tsc(), .packets = BATCH };
	bool sampled = qc_sampler_due(&core->account.sampler, poll.start);
	struct qc_sample sample = {};
	u64 busy;

	if (sampled)
		sampled_packets(core, &sample);
	else
		bare_poll(core);

	poll.end = qc_tsc();
	poll.probe = sample.probe;
	busy = qc_account_busy(&core->account, &poll, &core->cost);
	if (sampled)
		qc_account_sample(&core->account, BATCH, busy, &sample);

	/* The core timestamps once more after a poll that used its budget. */
	core->account.poll_end = qc_tsc();
}

static u32 milliticks_per_packet(struct core *core, void (*poll)(struct core *))
{
	u64 start;

	/* Both loops pay for a real call. */
	__asm__ volatile("" : "+r"(poll));

	start = qc_tsc_before();
	for (int i = 0; i < POLLS; i++)
		poll(core);
	return (qc_tsc_after() - start) * MILLI / POLLS / BATCH;
}

static void *run_core(void *arg)
{
	u32 bare[ROUNDS], added[ROUNDS];
	struct core *core = arg;

	qc_calibrate(&core->cost);
	pthread_barrier_wait(core->barrier);
	for (int i = 0; i < ROUNDS; i++) {
		bare[i] = milliticks_per_packet(core, bare_poll);
		added[i] = milliticks_per_packet(core, accounted_poll) + BIAS - bare[i];
	}
	core->bare = (double)qc_median(bare, ROUNDS) / MILLI;
	core->added = ((double)qc_median(added, ROUNDS) - BIAS) / MILLI;
	return NULL;
}

/* Starts @core on the first of @cpus, and takes that CPU out of the set. */
static int start_core(pthread_t *thread, struct core *core, cpu_set_t *cpus)
{
	pthread_attr_t attr;
	int cpu = 0, error;
	cpu_set_t one;

	while (!CPU_ISSET(cpu, cpus))
		cpu++;
	CPU_CLR(cpu, cpus);
	CPU_ZERO(&one);
	CPU_SET(cpu, &one);

	pthread_attr_init(&attr);
	pthread_attr_setaffinity_np(&attr, sizeof(one), &one);
	error = pthread_create(thread, &attr, run_core, core);
	pthread_attr_destroy(&attr);
	return error;
}

/* Returns the core to which the accounting added most, or NULL. */
static const struct core *measure(int count, cpu_set_t cpus)
{
	static struct core cores[MAX_CORES];
	static pthread_barrier_t barrier;
	const struct core *worst = cores;
	pthread_t threads[MAX_CORES];

	pthread_barrier_init(&barrier, NULL, count);
	for (int i = 0; i < count; i++) {
		cores[i] = (struct core){ .barrier = &barrier };
		if (start_core(&threads[i], &cores[i], &cpus)) {
			fputs("account: cannot start a thread\n", stderr);
			return NULL;
		}
	}
	for (int i = 0; i < count; i++) {
		pthread_join(threads[i], NULL);
		if (cores[i].added > worst->added)
			worst = &cores[i];
	}
	pthread_barrier_destroy(&barrier);
	return worst;
}

int main(void)
{
	const struct core *core;
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return 1;
	core = measure(1, cpus);
	if (!core)
		return 1;
	printf("packets_per_poll %d\n", BATCH);
	printf("stamp_cycles %u\n", core->cost.timestamp);
	printf("span_cycles %u\n", core->cost.span);
	printf("sample_interval %u\n", core->account.sampler.interval);
	printf("bare_ticks_per_packet %.2f\n", core->bare);
	printf("added_ticks_per_packet_1_core %.2f\n", core->added);

	if (CPU_COUNT(&cpus) < MAX_CORES) {
		puts("added_ticks_per_packet_2_cores not measured: one CPU");
		return 0;
	}
	core = measure(MAX_CORES, cpus);
	if (!core)
		return 1;
	printf("added_ticks_per_packet_2_cores %.2f\n", core->added);
	return 0;
}
