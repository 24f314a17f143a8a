// SPDX-License-Identifier: GPL-2.0
/* What a module or a setting costs, from qcycles overhead. */
#include "cmd/overhead/view.h"
#include "view/costs.h"
#include "view/section.h"

static void put_runs(FILE *out, const struct qc_overhead *overhead)
{
	const double *off = overhead->cycles[QC_OFF], *on = overhead->cycles[QC_ON];
	unsigned int i;

	qc_html(out, "<details><summary>Each pair of runs, in cycles per packet</summary>\n"
		     "<table class=\"figures\">\n<tr><th>pair<th>off<th>on<th>difference\n");
	for (i = 0; i < overhead->pairs; i++)
		qc_html(out, "<tr><td>%u<td>%s<td>%s<td>%.1f\n", i + 1, qc_grouped(off[i], 1).text,
			qc_grouped(on[i], 1).text, on[i] - off[i]);
	qc_html(out, "</table></details>\n");
}

static int put_overhead(FILE *out, const struct qc_input *input)
{
	const struct qc_overhead *overhead = input->overhead;
	struct qc_bar bars[QC_NR_SIDES] = {};
	struct qc_notes notes;
	unsigned int side;
	int ret;

	if (qc_notes_begin(&notes))
		return -1;
	for (side = 0; side < QC_NR_SIDES; side++) {
		bars[side].label = qc_word("%s, the median run", qc_side_names[side]);
		bars[side].figure = overhead->row[side].figure;
	}
	qc_figure_begin(out, qc_word("%s: %s", input->name, qc_overhead_subject(overhead)).text,
			qc_input_origin(input));
	qc_html(out, "<p>%s</p>\n", qc_overhead_verdict(overhead));
	qc_draw_bars(out, bars, QC_NR_SIDES, qc_cost_unit(&overhead->row->machine));
	put_runs(out, overhead);
	qc_note_overhead(notes.out, overhead);
	ret = qc_notes_end(&notes, out);
	qc_figure_end(out);
	return ret;
}

static int write_overhead(FILE *out, const struct qc_report *report)
{
	const struct qc_input *input;
	int figures = 0;

	qc_for_each_input(input, report) {
		if (input->overhead && put_overhead(out, input))
			return -1;
		figures += !!input->overhead;
	}
	return figures;
}

const struct qc_section qc_overhead_section = {
	"overhead", "Overhead", write_overhead,
	"Not measured: add a file from qcycles overhead --json."
};
