// SPDX-License-Identifier: GPL-2.0
/* Long recordings: the set-up between lines, the history, and the series. */
#include <stdlib.h>

#include "fixture.h"
#include "cmd/record/history.h"
#include "cmd/report/series.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

#define LINES 70
#define CHANGE 5

static struct qc_error err;

/* The budget is 300, and 600 from line CHANGE on. */
static void write_lines(json_t *line[LINES])
{
	struct qc_recording recording = { .out = tmpfile() };
	struct qc_snapshot snapshot;
	unsigned int i;

	for (i = 0; i < LINES; i++) {
		make_snapshot(&snapshot, 1 + i);
		snapshot.platform.measured = true;
		snapshot.platform.fact[QC_FACT_NETDEV_BUDGET] = qc_value(i < CHANGE ? 300 : 600);
		assert_false(qc_recording_append(&recording, qc_snapshot_json(&snapshot), &err));
		qc_snapshot_free(&snapshot);
	}
	rewind(recording.out);
	for (i = 0; i < LINES; i++)
		line[i] = json_loadf(recording.out, JSON_DISABLE_EOF_CHECK, NULL);
	fclose(recording.out);
	qc_recording_free(&recording);
}

/* 0 if it is not measured. */
static u64 budget_in(struct qc_header *header, json_t *line)
{
	struct qc_snapshot snapshot;
	u64 budget;

	qc_recording_recall_setup(header, line);
	assert_false(qc_recording_read(&snapshot, header, line, "", &err));
	budget = snapshot.platform.fact[QC_FACT_NETDEV_BUDGET].n;
	qc_snapshot_free(&snapshot);
	return budget;
}

static void setup_is_stored_seldom_and_never_stale(UNUSED void **state)
{
	struct qc_header header = {};
	json_t *line[LINES];
	unsigned int i;

	write_lines(line);
	for (i = 0; i < LINES; i++)
		assert_int_equal(!!json_object_get(json_object_get(line[i], "platform"), "setup"),
				 i == 0 || i == CHANGE || i == CHANGE + 60);
	assert_int_equal(budget_in(&header, line[0]), 300);
	assert_int_equal(budget_in(&header, line[1]), 300);
	/* As if the lines between had been cut out. */
	assert_int_equal(budget_in(&header, line[CHANGE + 1]), 0);
	assert_int_equal(budget_in(&header, line[CHANGE + 60]), 600);
	assert_int_equal(budget_in(&header, line[CHANGE + 61]), 600);
	json_decref(header.platform);
	for (i = 0; i < LINES; i++)
		json_decref(line[i]);
}

/* Gives it seconds 1 to 100, and returns the oldest that it kept. */
static u64 oldest_kept(struct qc_history *history)
{
	struct qc_snapshot snapshot, like = {};
	unsigned int at;
	u64 oldest;

	for (at = 1; at <= 100; at++) {
		make_snapshot(&snapshot, at);
		assert_false(qc_history_add(history, &snapshot, &err));
		qc_snapshot_free(&snapshot);
	}
	assert_int_equal(qc_history_take(history, &snapshot, &like, &err), 1);
	oldest = snapshot.clock_ns / QC_SEC;
	qc_snapshot_free(&snapshot);
	return oldest;
}

static void history_is_bounded_by_time_and_size(UNUSED void **state)
{
	struct qc_history history;
	size_t ten;

	qc_history_init(&history, 10 * QC_SEC, SIZE_MAX);
	assert_int_equal(oldest_kept(&history), 90);
	assert_false(history.squeezed);
	ten = history.bytes;
	qc_history_free(&history);

	qc_history_init(&history, 1000 * QC_SEC, ten);
	assert_int_equal(oldest_kept(&history), 91);
	assert_true(history.squeezed);
	qc_history_free(&history);

	qc_history_init(&history, 1000 * QC_SEC, 1);
	assert_int_equal(oldest_kept(&history), 100);
	qc_history_free(&history);
}

static void add_second(struct qc_series *series, unsigned int at, u64 lost, u64 generation)
{
	struct qc_snapshot first, last;

	make_snapshot(&first, at);
	make_snapshot(&last, at + 1);
	add_traffic(&last, 0, 10, 100);
	last.ledger.line[0].n.n = lost;
	last.generation = generation;
	assert_false(qc_series_add(series, &first, &last, &err));
	qc_snapshot_free(&first);
	qc_snapshot_free(&last);
}

static void series_keeps_one_loss_in_a_long_time(UNUSED void **state)
{
	struct qc_series series = {};
	struct qc_bin total;
	unsigned int at;

	for (at = 1; at <= 1000; at++)
		add_second(&series, at, at == 700 ? 3 : 0, 0);
	total = qc_series_total(&series);
	assert_int_equal(series.count, 125);
	assert_int_equal(series.bin[699 / 8].lost, 3);
	assert_int_equal(series.bin[124].ns, 8 * QC_SEC);
	assert_int_equal(series.worst.time_ns, 1700 * QC_SEC);
	assert_int_equal(total.lost, 3);
	assert_int_equal(total.received, 10000);
	assert_false(total.has_gap);
}

static void series_marks_gaps_and_reloads(UNUSED void **state)
{
	struct qc_series series = {};

	add_second(&series, 1, 0, 0);
	add_second(&series, 9, 5, 1);
	assert_true(series.bin[1].has_gap);
	assert_int_equal(series.bin[1].lost_ns, 0);
	assert_int_equal(series.bin[1].received_ns, 0);
	assert_mentions(series.unseen, "reloaded");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(setup_is_stored_seldom_and_never_stale),
		cmocka_unit_test(history_is_bounded_by_time_and_size),
		cmocka_unit_test(series_keeps_one_loss_in_a_long_time),
		cmocka_unit_test(series_marks_gaps_and_reloads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
