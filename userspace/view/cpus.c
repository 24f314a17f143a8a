// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "out/table.h"
#include "view/cpus.h"

#define MAX_LINES 16

static int busiest_first(const void *left, const void *right)
{
	const struct qc_cpu_use *a = left, *b = right;

	if (a->softirq_ms != b->softirq_ms)
		return a->softirq_ms < b->softirq_ms ? 1 : -1;
	if (a->busy_ms != b->busy_ms)
		return a->busy_ms < b->busy_ms ? 1 : -1;
	return a->index > b->index ? 1 : -1;
}

static void add_heading(struct qc_table *table, const char *cpu, const char *softirq,
			const char *busy)
{
	qc_table_line(table);
	qc_table_cell(table, "%s", cpu);
	qc_table_cell(table, "%s", softirq);
	qc_table_cell(table, "%s", busy);
}

static int print_cpus(FILE *out, const struct qc_cpus *all, struct qc_error *err)
{
	struct qc_table table = {};
	struct qc_cpus cpus;
	unsigned int i;

	if (qc_cpus_copy(&cpus, all))
		return qc_no_memory(err);
	qsort(cpus.cpu, cpus.count, sizeof(*cpus.cpu), busiest_first);
	add_heading(&table, "cpu", "softirq", "busy");
	add_heading(&table, "", "%", "%");
	for (i = 0; i < cpus.count && i < MAX_LINES; i++) {
		qc_table_line(&table);
		qc_table_cell(&table, "%u", cpus.cpu[i].index);
		qc_table_figure(&table, qc_cpu_softirq_percent(&cpus.cpu[i]), 0);
		qc_table_figure(&table, qc_cpu_busy_percent(&cpus.cpu[i]), 0);
	}
	qc_cpus_free(&cpus);
	return qc_table_print(&table, out, err);
}

int qc_view_cpus(FILE *out, const struct qc_rows *rows, struct qc_error *err)
{
	const struct qc_row *row;

	for (row = rows->row; row < rows->row + rows->count; row++)
		if (row->source == QC_SOURCE_COUNTERS &&
		    qc_cpu_busy_percent(row->cpus.cpu).measured && print_cpus(out, &row->cpus, err))
			return -1;
	return 0;
}
