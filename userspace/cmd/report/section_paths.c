// SPDX-License-Identifier: GPL-2.0
/*
 * The paths side by side: a figure for each table of several rows, and one for
 * all single rows. Rows share a scale only if they share a machine and a scope.
 */
#include <stdlib.h>

#include "record/figures/fair.h"
#include "view/bars.h"

static bool has_cost(const struct qc_row *row)
{
	return row->figure[QC_FIG_CYCLES].measured;
}

/* A row that was never taken has no machine, and may stand anywhere. */
static bool same_scale(const struct qc_row *a, const struct qc_row *b)
{
	return !b->time_ns || (qc_same_machine(&a->machine, &b->machine) &&
			       (a->scope == b->scope || !has_cost(b)));
}

/* DPDK's row, else the first with a cost, else the first that was taken. */
static unsigned int find_base(const struct qc_entry *entries, unsigned int count)
{
	unsigned int i, base = 0, best = 0;

	for (i = 0; i < count; i++) {
		const struct qc_row *row = entries[i].row;
		unsigned int merit = !!row->time_ns + has_cost(row) +
				     (has_cost(row) && row->path == QC_PATH_DPDK);

		if (merit > best) {
			best = merit;
			base = i;
		}
	}
	return base;
}

static struct qc_word label_of(const struct qc_entry *entry)
{
	const char *path = qc_path_names[entry->row->path];

	if (entry->input->rows->count > 1)
		return qc_word("%s", path);
	return qc_word("%s (%s)", path, entry->input->name);
}

static struct qc_word title_of(const char *title, const struct qc_row *base)
{
	if (!has_cost(base))
		return qc_word("%s", title);
	return qc_word("%s: %s", title,
		       base->scope == QC_SCOPE_PATH ? "the whole path" : "the handler alone");
}

static int put_figure(FILE *out, const char *title, const struct qc_entry *entries,
		      unsigned int count, const char *apart)
{
	struct qc_bar *bars = calloc(count, sizeof(*bars));
	unsigned int i, at = find_base(entries, count);
	const struct qc_row *base = entries[at].row;
	int ret;

	if (!bars)
		return -1;
	for (i = 0; i < count; i++) {
		bars[i].label = label_of(&entries[i]);
		qc_bar_compare(&bars[i], entries[i].row, base);
	}
	qc_figure_begin(out, title_of(title, base).text, qc_origin_of(base->time_ns ? base : NULL));
	if (apart)
		qc_html(out,
			"<p>Not comparable with the figure above, and on its own scale: %s.</p>\n",
			apart);
	qc_draw_bars(out, bars, count, qc_cost_unit(&base->machine));
	ret = qc_explain_bars(out, bars, entries, count, &bars[at], "path");
	qc_figure_end(out);
	free(bars);
	return ret;
}

static int by_path(const void *a, const void *b)
{
	const struct qc_entry *x = a, *y = b;

	if (x->row->path != y->row->path)
		return x->row->path < y->row->path ? -1 : 1;
	return (x->input > y->input) - (x->input < y->input);
}

static int put_figures(FILE *out, const char *title, struct qc_entry *entries, unsigned int count)
{
	const struct qc_row *above = NULL;
	int figures = 0;

	for (; count; figures++) {
		unsigned int at, alike;
		struct qc_entry base;
		const char *apart = NULL;

		qsort(entries, count, sizeof(*entries), by_path);
		at = find_base(entries, count);
		base = entries[at];
		entries[at] = entries[0];
		entries[0] = base;
		alike = qc_gather_alike(entries, count, same_scale);
		qsort(entries, alike, sizeof(*entries), by_path);
		if (above && qc_same_machine(&above->machine, &base.row->machine))
			apart = "the scope differs";
		else if (above)
			apart = "the machine differs";
		if (put_figure(out, title, entries, alike, apart))
			return -1;
		above = base.row;
		entries += alike;
		count -= alike;
	}
	return figures;
}

static int put_table(FILE *out, const struct qc_input *input)
{
	struct qc_entry entries[QC_NR_PATHS];
	unsigned int i;

	if (!input->rows || input->rows->count < 2)
		return 0;
	for (i = 0; i < input->rows->count; i++)
		entries[i] = (struct qc_entry){ &input->rows->row[i], input, 0 };
	return put_figures(out, input->name, entries, input->rows->count);
}

static int put_single_rows(FILE *out, const struct qc_report *report)
{
	struct qc_entry *singles = calloc(report->count, sizeof(*singles));
	const struct qc_input *input;
	unsigned int count = 0;
	int figures;

	if (!singles)
		return -1;
	qc_for_each_input(input, report)
		if (input->rows && input->rows->count == 1)
			singles[count++] = (struct qc_entry){ input->rows->row, input, 0 };
	figures = put_figures(out, "Recordings", singles, count);
	free(singles);
	return figures;
}

SECTION(paths) = {
	.id = "paths",
	.title = "Paths",
	.order = 20,
	.write_input = put_table,
	.write_all = put_single_rows,
	.if_empty =
		"Not measured: add a file from qcycles compare --json, or a recording of each path.",
};
