// SPDX-License-Identifier: GPL-2.0
/* The interval, and when there is no measurable difference. */
#include "fixture.h"
#include "cmd/overhead/model.h"

static struct qc_overhead overhead;

/* The cost when off drifts by 100 a pair, which must not widen the interval. */
static struct qc_difference differ(const double *by, unsigned int pairs)
{
	unsigned int i;

	overhead.pairs = pairs;
	for (i = 0; i < pairs; i++) {
		overhead.cycles[QC_OFF][i] = 1900 + 100 * i;
		overhead.cycles[QC_ON][i] = 1900 + 100 * i + by[i];
	}
	return qc_overhead_difference(&overhead);
}

#define DIFFER(...) \
	differ((const double[]){ __VA_ARGS__ }, QC_ARRAY_SIZE(((const double[]){ __VA_ARGS__ })))

static void the_interval_is_of_the_pairs(UNUSED void **state)
{
	struct qc_difference found = DIFFER(90, 100, 110);

	assert_null(found.why_none);
	assert_float_equal(found.cycles, 100, 0.001);
	assert_float_equal(found.percent.x, 5, 0.001);
	/* 4.303 x 10 / sqrt(3) */
	assert_float_equal(found.low, 100 - 24.84, 0.01);
	assert_float_equal(found.high, 100 + 24.84, 0.01);
}

static void many_pairs_go_past_the_table(UNUSED void **state)
{
	/* 2.201 x sqrt(1200 / 11) / sqrt(12) */
	assert_float_equal(DIFFER(10, -10, 10, -10, 10, -10, 10, -10, 10, -10, 10, -10).high, 6.636,
			   0.01);
}

static void an_interval_with_0_is_no_difference(UNUSED void **state)
{
	assert_string_equal(DIFFER(0, 100, 200).why_none, "the interval includes 0");
	assert_string_equal(DIFFER(0, 0, 0).why_none, "the interval includes 0");
}

static void half_a_percent_is_the_least(UNUSED void **state)
{
	assert_string_equal(DIFFER(9.9, 9.9, 9.9).why_none, "it is under 0.5%");
	assert_string_equal(DIFFER(-9.9, -9.9, -9.9).why_none, "it is under 0.5%");
	assert_null(DIFFER(10.1, 10.1, 10.1).why_none);
	assert_null(DIFFER(-10.1, -10.1, -10.1).why_none);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_interval_is_of_the_pairs),
		cmocka_unit_test(many_pairs_go_past_the_table),
		cmocka_unit_test(an_interval_with_0_is_no_difference),
		cmocka_unit_test(half_a_percent_is_the_least),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
