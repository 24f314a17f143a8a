// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "fixture.h"

struct numbers {
	QC_DECLARE_ARRAY(int, n, count);
};

static void an_array_keeps_its_order_as_it_grows(void **state)
{
	struct numbers numbers = {};
	int i;

	(void)state;
	for (i = 0; i < 100; i++)
		assert_non_null(qc_array_insert(&numbers, n, count, 0, &i));
	assert_int_equal(*qc_array_add(&numbers, n, count), 0);
	assert_int_equal(*qc_array_reach(&numbers, n, count, 300), 0);
	assert_int_equal(numbers.count, 301);
	for (i = 0; i < 301; i++)
		assert_int_equal(numbers.n[i], i < 100 ? 99 - i : 0);
	free(numbers.n);
}

static void an_array_that_cannot_grow_stays_as_it_was(void **state)
{
	struct numbers numbers = {};
	int seven = 7;

	(void)state;
	assert_non_null(qc_array_insert(&numbers, n, count, 0, &seven));
	assert_null(qc_array_reach(&numbers, n, count, UINT_MAX));
	assert_null(qc_array_insert(&numbers, n, count, 2, &seven));
	assert_int_equal(numbers.count, 1);
	assert_int_equal(numbers.n[0], 7);
	free(numbers.n);
}

static void a_copy_has_its_own_elements(void **state)
{
	struct numbers first = {}, second;

	(void)state;
	*qc_array_reach(&first, n, count, 20) = 5;
	second = first;
	assert_int_equal(qc_array_unshare(&second, n, count), 0);
	first.n[20] = 6;
	assert_int_equal(second.count, 21);
	assert_int_equal(second.n[20], 5);
	free(first.n);
	free(second.n);
}

static void a_map_tells_keys_apart_by_every_byte(void **state)
{
	struct qc_map map = {};
	int i;

	(void)state;
	assert_int_equal(qc_map_get_text(&map, "a"), -1);
	for (i = 0; i < 1000; i++)
		assert_int_equal(qc_map_set(&map, &i, sizeof(i), i), 0);
	assert_int_equal(qc_map_set(&map, "a\0b", 3, 1), 0);
	assert_int_equal(qc_map_set(&map, "a\0b", 3, 2), 0);
	for (i = 0; i < 1000; i++)
		assert_int_equal(qc_map_get(&map, &i, sizeof(i)), i);
	assert_int_equal(qc_map_get(&map, "a\0b", 3), 2);
	assert_int_equal(qc_map_get(&map, "a\0c", 3), -1);
	qc_map_free(&map);
	assert_int_equal(qc_map_get(&map, "a\0b", 3), -1);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_array_keeps_its_order_as_it_grows),
		cmocka_unit_test(an_array_that_cannot_grow_stays_as_it_was),
		cmocka_unit_test(a_copy_has_its_own_elements),
		cmocka_unit_test(a_map_tells_keys_apart_by_every_byte),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
