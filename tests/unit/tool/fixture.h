/* SPDX-License-Identifier: GPL-2.0 */
/* Snapshots and rows with round numbers, for the tool's tests. */
#ifndef TESTS_TOOL_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/clock.h"
#include "base/text.h"
#include "record/interval.h"

#define UNUSED __attribute__((unused))

/* The capmod path with two idle queues and a 2 GHz TSC, at second @at. */
void make_snapshot(struct qc_snapshot *snapshot, unsigned int at);

/*
 * Frames of 100 bytes in polls of ten. All are sampled, with half of @cost in
 * the stack and a tenth in the handler.
 */
void add_traffic(struct qc_snapshot *snapshot, unsigned int queue, u64 packets, u64 cost);

/* Frees both snapshots. */
void finish_row(struct qc_row *row, struct qc_snapshot *first, struct qc_snapshot *last);

/* One second of such traffic on queue 0. */
void make_row(struct qc_row *row, u64 packets, u64 cost);

/* An unmeasured figure reads as -1, which no test expects. */
static inline double figure_or_minus_one(struct qc_figure figure)
{
	return figure.measured ? figure.x : -1;
}

#define assert_figure(figure, expected) \
	assert_float_equal(figure_or_minus_one(figure), (expected), 0.001)

int remove_tree(const char *directory);

void assert_mentions(const char *text, const char *words);
void assert_unmeasured(struct qc_figure figure, const char *words);

#endif /* TESTS_TOOL_FIXTURE_H */
