// SPDX-License-Identifier: GPL-2.0
/* What is written can be read back, and text stays text. */
#include "fixture.h"
#include "record/codec.h"

/* Frees both. */
static void assert_same_json(json_t *a, json_t *b)
{
	assert_true(json_equal(a, b));
	json_decref(a);
	json_decref(b);
}

static void a_snapshot_comes_back(void **state UNUSED)
{
	struct qc_snapshot snapshot, copy = {};
	const char *bad = NULL;
	json_t *json;

	make_snapshot(&snapshot, 1);
	add_traffic(&snapshot, 1, 1000, 5000);
	snapshot.generation = UINT64_MAX;
	snapshot.ledger.line[0].wraps32 = true;
	snapshot.rx.queue[0].gauge[QC_IRQ_TSC] = qc_no_value("none yet");
	qc_stats_add(&snapshot.nic, "twice", 1);
	qc_stats_add(&snapshot.nic, "twice", 2);
	json = qc_snapshot_json(&snapshot);
	qc_get_snapshot(&copy, json, &bad);

	assert_null(bad);
	assert_int_equal(copy.generation, UINT64_MAX);
	assert_int_equal(copy.nic.count, 2);
	assert_true(copy.ledger.line[0].wraps32);
	assert_string_equal(copy.rx.queue[0].gauge[QC_IRQ_TSC].why, "none yet");
	assert_memory_equal(copy.rx.queue[1].hist, snapshot.rx.queue[1].hist,
			    sizeof(copy.rx.queue[1].hist));
	assert_same_json(json, qc_snapshot_json(&copy));
	qc_snapshot_free(&copy);
	qc_snapshot_free(&snapshot);
}

static void rows_come_back(void **state UNUSED)
{
	struct qc_rows rows = { .count = 2 }, copy = {};
	const char *bad = NULL;
	json_t *json;

	make_row(&rows.row[0], 1000, 333);
	rows.row[0].saved = true;
	qc_row_note(&rows.row[0], "a note");
	qc_row_absent(&rows.row[1], QC_PATH_DPDK, "no port");
	json = qc_rows_json(rows.row, rows.count);
	qc_get_rows(&copy, json, &bad);

	assert_null(bad);
	assert_figure(copy.row[0].figure[QC_FIG_HANDLER], 33.3);
	assert_unmeasured(copy.row[0].queue[1].figure[QC_FIG_RX], "no packets");
	assert_unmeasured(copy.row[1].figure[QC_FIG_DROPS], "no port");
	assert_same_json(json, qc_rows_json(copy.row, copy.count));
	qc_rows_free(&copy);
	qc_rows_free(&rows);
}

static void text_stays_text(void **state UNUSED)
{
	char text[32];

	QC_TEXT_SET(text, "a\033[2J\n\xc2\x9b\xff\xc0\xaf\xc3\xa9\"");
	assert_string_equal(text, "a?[2J??????\xc3\xa9\"");
	qc_text_copy(text, 3, "a\xc3\xa9");
	assert_string_equal(text, "a?");
}

#define CASE(name) cmocka_unit_test(name)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_snapshot_comes_back),
		CASE(rows_come_back),
		CASE(text_stays_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
