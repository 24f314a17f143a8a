// SPDX-License-Identifier: GPL-2.0
#include "cmd/diff/tables.h"
#include "source/text/merge.h"

static u64 rise(const struct qc_text_series *series, const struct qc_text_counter *row,
		unsigned int column)
{
	return row->rise[column] && !qc_text_is_gauge(series, row, column) ? row->rise[column] : 0;
}

static int add_columns(struct qc_stats *rises, const struct qc_text_series *series)
{
	const struct qc_text_counter *row;
	unsigned int column;

	for (column = 0; series->kind->columns[column]; column++) {
		u64 sum = 0;

		qc_for_each_counter(row, series)
			sum += rise(series, row, column);
		if (sum && !qc_stats_add(rises, series->kind->columns[column], sum))
			return -1;
	}
	return 0;
}

static int add_rows(struct qc_stats *rises, const struct qc_text_series *series)
{
	const struct qc_text_counter *row;
	unsigned int column;

	qc_for_each_counter(row, series) {
		u64 sum = 0;

		for (column = 0; column < row->width; column++)
			sum += rise(series, row, column);
		if (sum && !qc_stats_add(rises, row->name, sum))
			return -1;
	}
	return 0;
}

/* Without this, a sum would lack rows or CPUs, or mix them up. */
static bool have_same_cells(const struct qc_text_series *a, const struct qc_text_series *b)
{
	const struct qc_text_counter *first, *last;

	qc_for_each_counter(first, a) {
		last = qc_text_series_find(b, first->name);
		if (!last || last->width != first->width)
			return false;
	}
	return a->count == b->count;
}

int qc_table_rises(struct qc_table_rises *table, struct qc_text_series *a,
		   const struct qc_text_series *b)
{
	table->name = a->kind->name;
	if (!have_same_cells(a, b)) {
		table->unknown = "the two readings differ in their rows or their CPUs";
		return 0;
	}
	if (qc_text_series_advance(a, b))
		return -1;
	if (a->reset) {
		table->unknown = "a counter was reset";
		return 0;
	}
	return a->kind->columns ? add_columns(&table->rises, a) : add_rows(&table->rises, a);
}
