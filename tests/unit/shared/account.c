// SPDX-License-Identifier: GPL-2.0
#include <qcycles/account.h>

#include "test.h"

static const struct qc_probe_cost cost = { .timestamp = 30, .inner = 40, .span = 90 };

static u64 busy_poll(struct qc_account *account, u64 start, u64 ticks, u64 probe)
{
	struct qc_poll poll = {
		.start = start,
		.end = start + ticks,
		.probe = probe,
		.packets = 10,
		.bytes = 600,
	};

	return qc_account_busy(account, &poll, &cost);
}

TEST(timestamps_are_taken_off_and_reported)
{
	struct qc_account account = {};

	assert_int_equal(busy_poll(&account, 1000, 5000, 900), 4070);
	assert_int_equal(account.count[QC_BUSY_CYCLES], 4070);
	assert_int_equal(account.count[QC_PROBE_CYCLES], 930);
	assert_int_equal(account.count[QC_PACKETS], 10);
	assert_int_equal(account.count[QC_BYTES], 600);
}

TEST(cycles_never_go_below_zero)
{
	struct qc_account account = {};

	assert_int_equal(busy_poll(&account, 1000, 20, 0), 0);
	assert_int_equal(busy_poll(&account, 1000, -500, 0), 0);
	qc_account_empty(&account, 2000, 2010, &cost);
	assert_int_equal(account.count[QC_EMPTY_CYCLES], 0);
	assert_int_equal(account.count[QC_PROBE_CYCLES], 20);
}

TEST(idle_polls_are_not_charged_to_packets)
{
	struct qc_account account = { .sampler.skip = 5 };

	qc_account_empty(&account, 1000, 1130, &cost);
	assert_int_equal(account.count[QC_EMPTY_POLLS], 1);
	assert_int_equal(account.count[QC_EMPTY_CYCLES], 100);
	assert_int_equal(account.count[QC_POLLS], 0);
	assert_int_equal(account.count[QC_BUSY_CYCLES], 0);
	assert_int_equal(account.sampler.skip, 5);
}

TEST(a_sample_stays_within_its_poll)
{
	struct qc_sample noisy = { .stage = { [QC_STAGE_STACK] = 900, [QC_STAGE_HANDLER] = -7 } };
	struct qc_account account = {};

	qc_account_sample(&account, 10, 500, &noisy);
	assert_int_equal(account.count[QC_SAMPLED_HANDLER], 0);
	assert_int_equal(account.count[QC_SAMPLED_STACK], 500);
}

TEST(stages_add_up_even_after_years)
{
	u64 count[QC_NR_COUNTERS] = { [QC_BUSY_CYCLES] = 1000000000000000001 };
	struct qc_stages stages = {};

	assert_false(qc_split_stages(count, &stages));

	count[QC_SAMPLED_CYCLES] = 10000000000000000;
	count[QC_SAMPLED_STACK] = 5000000000000000;
	count[QC_SAMPLED_HANDLER] = 2000000000000000;
	assert_true(qc_split_stages(count, &stages));
	assert_int_equal(stages.stack, 500000000000000000);
	assert_int_equal(stages.handler, 200000000000000000);
	assert_int_equal(stages.rx, 300000000000000001);
}

TEST(a_refill_that_the_sample_missed_does_not_move_a_steady_handler)
{
	struct qc_sample sample = { .stage[QC_STAGE_HANDLER] = 10000 };
	struct qc_account account = {};
	struct qc_stages stages = {};
	unsigned int i;

	/* One poll in 10 refills, and only one in 50 of the sampled ones. */
	for (i = 0; i < 10000; i++) {
		bool sampled = i % 10 == 1 || i % 500 == 0;
		u64 busy = busy_poll(&account, 0, i % 10 ? 12030 : 62030, 0);

		if (sampled)
			qc_account_sample(&account, 10, busy, &sample);
	}
	assert_true(qc_split_stages(account.count, &stages));
	assert_in_range(stages.handler / 100000, 990, 1020);
	assert_in_range(stages.rx / 100000, 680, 710);
}

TEST(a_stage_that_has_ended_gets_no_cycles)
{
	/* The stack's only trace is from the last sample before these polls. */
	const u64 count[QC_NR_COUNTERS] = {
		[QC_PACKETS] = 200000,	     [QC_BUSY_CYCLES] = 36000000,
		[QC_SAMPLED_PACKETS] = 2000, [QC_SAMPLED_CYCLES] = 350000,
		[QC_VARIED_RX] = 20000,	     [QC_VARIED_STACK] = 120000,
	};
	struct qc_stages stages = {};

	assert_true(qc_split_stages(count, &stages));
	assert_int_equal(stages.stack, 0);
	assert_int_equal(stages.rx, 36000000);
}

TEST(an_outer_span_omits_the_inner_one)
{
	struct qc_sample sample = {};
	u64 begin = qc_span_begin(&sample);
	s64 inner = qc_span_end(&sample, qc_span_begin(&sample) - 1000000000000, QC_STAGE_HANDLER,
				&cost);
	s64 outer = qc_span_end(&sample, begin - 3000000000000, QC_STAGE_STACK, &cost);

	assert_int_equal((inner + 500000000000) / 1000000000000, 1);
	assert_int_equal((outer + 500000000000) / 1000000000000, 2);
	assert_int_equal(sample.probe, 2 * cost.span);
}

/* Runs @polls polls, @spacing apart, and counts the sampled ones by parity. */
static void run_sampler(unsigned int polls, u64 spacing, unsigned int *picked)
{
	struct qc_sample sample = { .probe = 640 };
	struct qc_account account = {};
	unsigned int i;

	for (i = 0; i < polls; i++) {
		bool due = qc_sampler_due(&account.sampler, i * spacing);
		u64 busy = busy_poll(&account, i * spacing, 1000, 0);

		if (due)
			qc_account_sample(&account, 10, busy, &sample);
		picked[i % 2] += due;
	}
}

TEST(sampling_costs_half_a_tick_a_packet_and_follows_no_pattern)
{
	unsigned int picked[2] = {};

	run_sampler(640000, 2000, picked);
	assert_in_range(picked[0], 2350, 2650);
	assert_in_range(picked[1], 2350, 2650);
}

TEST(short_runs_and_quiet_queues_are_sampled)
{
	unsigned int short_run[2] = {}, quiet[2] = {};

	run_sampler(16, 2000, short_run);
	assert_in_range(short_run[0] + short_run[1], 4, 16);
	run_sampler(100, 1000000, quiet);
	assert_int_equal(quiet[0] + quiet[1], 100);
}

TEST(frame_sizes_have_three_classes)
{
	assert_int_equal(qc_size_counter(127), QC_SIZE_SHORT);
	assert_int_equal(qc_size_counter(128), QC_SIZE_STANDARD);
	assert_int_equal(qc_size_counter(1522), QC_SIZE_STANDARD);
	assert_int_equal(qc_size_counter(1523), QC_SIZE_JUMBO);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(timestamps_are_taken_off_and_reported),
		cmocka_unit_test(cycles_never_go_below_zero),
		cmocka_unit_test(idle_polls_are_not_charged_to_packets),
		cmocka_unit_test(a_sample_stays_within_its_poll),
		cmocka_unit_test(stages_add_up_even_after_years),
		cmocka_unit_test(a_refill_that_the_sample_missed_does_not_move_a_steady_handler),
		cmocka_unit_test(a_stage_that_has_ended_gets_no_cycles),
		cmocka_unit_test(an_outer_span_omits_the_inner_one),
		cmocka_unit_test(sampling_costs_half_a_tick_a_packet_and_follows_no_pattern),
		cmocka_unit_test(short_runs_and_quiet_queues_are_sampled),
		cmocka_unit_test(frame_sizes_have_three_classes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
