// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "fixture.h"
#include "cmd/profile/waits_sum.h"

#define TICK (4 * QC_MSEC)
#define MAX_SYMBOLS 64

struct scene {
	struct qc_waits waits;
	struct qc_waits_sum sum;
};

static void begin(struct scene *scene)
{
	*scene = (struct scene){ .waits.tick_ns = TICK };
	scene->sum.waits = &scene->waits;
	scene->sum.symbols.symbol = calloc(MAX_SYMBOLS, sizeof(struct qc_kallsym));
}

/* Makes up a kernel function for each word of @names. */
static void make_chain(struct scene *scene, __u64 *frames, const char *names)
{
	struct qc_kallsyms *symbols = &scene->sum.symbols;

	while (*names) {
		size_t length = strcspn(names, " ");
		u64 address = 0x100ULL * (symbols->count + 1);

		assert_true(symbols->count < MAX_SYMBOLS);
		symbols->symbol[symbols->count++] =
			(struct qc_kallsym){ address, strndup(names, length), "kernel", 0 };
		*frames++ = address + 0x100; /* a call at the very end */
		names += length + (names[length] == ' ');
	}
}

/* It runs for 100 ns, sleeps for @ns, and is back 50 ns later. */
static struct qc_timeslice sleep_of(struct scene *scene, u64 ns, const char *sleeper,
				    const char *waker)
{
	struct qc_timeslice slice = { .began_ns = 900,
				      .left_ns = 1000,
				      .woken_ns = 1000 + ns,
				      .back_ns = 1050 + ns,
				      .asleep = true,
				      .thread = "app",
				      .waker = "peer" };

	make_chain(scene, slice.frame, sleeper);
	make_chain(scene, slice.waker_frame, waker);
	return slice;
}

static void a_sleep_is_named_by_its_chain_and_its_waker(void **state UNUSED)
{
	static const struct {
		const char *sleeper, *waker;
		bool worker;
		const char *wanted;
	} cases[] = {
		{ "bpf_prog_1 bpf_trace_run4 __schedule schedule schedule_timeout wait_woken sk_stream_wait_memory __sys_sendto __x64_sys_sendto",
		  "sk_stream_write_space net_rx_action asm_common_interrupt", true,
		  "socket|sk_stream_wait_memory|sendto|packet" },
		{ "schedule ep_poll __x64_sys_epoll_wait", "sock_def_readable", false,
		  "socket|ep_poll|epoll_wait|peer" },
		{ "schedule ep_poll __x64_sys_epoll_wait", "hrtimer_wakeup", true,
		  "poll|ep_poll|epoll_wait|hrtimer" },
		{ "schedule wait_for_completion __flush_work sock_ioctl", "complete", true,
		  "workqueue|__flush_work||workqueue" },
		{ "schedule n_tty_read ksys_read", "flush_to_ldisc", true,
		  "workqueue|n_tty_read|read|workqueue" },
		{ "schedule mystery", "irq asm_common_interrupt call_timer_fn", true,
		  "other|mystery||interrupt" },
	};
	struct scene scene;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(cases); i++) {
		const struct qc_wait_place *place;
		struct qc_timeslice slice;

		begin(&scene);
		slice = sleep_of(&scene, 5000, cases[i].sleeper, cases[i].waker);
		slice.waker_flags = cases[i].worker * QC_WAKER_WORKER;
		assert_int_equal(qc_waits_sum_add(&scene.sum, &slice, 0), 0);
		qc_waits_sum_finish(&scene.sum);
		place = scene.waits.place;
		assert_int_equal(place->total_ns, 5000);
		assert_string_equal(qc_intern("%s|%s|%s|%s", qc_wait_kind_names[place->kind],
					      place->function, place->call, place->ended_by),
				    cases[i].wanted);
		qc_waits_free(&scene.waits);
	}
}

static void every_nanosecond_is_in_one_state(void **state UNUSED)
{
	struct qc_timeslice slices[5];
	struct scene scene;
	size_t i;

	begin(&scene);
	for (i = 0; i < QC_ARRAY_SIZE(slices); i++)
		slices[i] = sleep_of(&scene, 5000, "do_nanosleep", "");
	slices[0].after_idle = true;
	slices[2].asleep = false;
	slices[3].woken_ns = 990; /* before it had left */
	slices[4].woken_ns = 0; /* and it never is */
	slices[4].back_ns = 0;
	for (i = 0; i < QC_ARRAY_SIZE(slices); i++)
		assert_int_equal(qc_waits_sum_add(&scene.sum, &slices[i], 9000), 0);
	qc_waits_sum_finish(&scene.sum);
	assert_int_equal(qc_waits_of_kind(&scene.waits, QC_WAIT_RUNNING), 500);
	assert_int_equal(qc_waits_of_kind(&scene.waits, QC_WAIT_WAKE_UP), 50);
	assert_int_equal(qc_waits_of_kind(&scene.waits, QC_WAIT_RUN_QUEUE), 50 + 2 * 5050);
	assert_int_equal(qc_waits_of_kind(&scene.waits, QC_WAIT_TIMER), 2 * 5000 + 8000);
	qc_waits_free(&scene.waits);
}

/* Of 100 sleeps, from @least up in steps of @step. */
static bool clusters(u64 least, u64 step, const char *waker)
{
	struct qc_timeslice slice;
	struct scene scene;
	bool found;
	u64 i;

	begin(&scene);
	slice = sleep_of(&scene, least, "do_nanosleep", waker);
	for (i = 0; i < 100; i++) {
		assert_int_equal(qc_waits_sum_add(&scene.sum, &slice, 0), 0);
		slice.woken_ns += step;
		slice.back_ns += step;
	}
	qc_waits_sum_finish(&scene.sum);
	found = scene.waits.place->at_tick;
	qc_waits_free(&scene.waits);
	return found;
}

static void only_waits_that_keep_to_the_tick_cluster(void **state UNUSED)
{
	assert_true(clusters(TICK, 1000, "hrtimer_wakeup"));
	assert_true(clusters(2 * TICK, 1000, "hrtimer_wakeup"));
	assert_true(clusters(1000, TICK / 100, "call_timer_fn"));
	assert_false(clusters(1000, TICK / 100, "hrtimer_wakeup"));
	assert_false(clusters(1000, TICK / 46, "hrtimer_wakeup"));
	assert_false(clusters(TICK / 4, 0, "hrtimer_wakeup"));
	assert_false(clusters(QC_SEC, 0, "call_timer_fn"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sleep_is_named_by_its_chain_and_its_waker),
		cmocka_unit_test(every_nanosecond_is_in_one_state),
		cmocka_unit_test(only_waits_that_keep_to_the_tick_cluster),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
