// SPDX-License-Identifier: GPL-2.0
/* Packets' times by stage, from qcycles latency. */
#include <math.h>

#include "cmd/latency/view.h"
#include "out/plot.h"
#include "view/report.h"

static void draw_stage(const struct qc_plot *plot, unsigned int at,
		       const struct qc_stage_times *stage, const char *name)
{
	static const char *const styles[] = { [QC_P50] = "rx", [QC_P99] = "stack" };
	unsigned int i;

	qc_plot_tick(plot, at + 0.5, name);
	if (!stage->packets)
		qc_plot_label(plot, at + 0.5, 0, "not measured");
	for (i = QC_P50; i <= QC_P99; i++) {
		struct qc_figure us = qc_microseconds(stage->figure[i]);
		double left = at + 0.2 + 0.3 * i;

		if (us.measured)
			qc_plot_box(plot, (struct qc_box){ left, left + 0.3, 0, us.x }, styles[i],
				    qc_word("%s, %s: %.1f us", name, qc_quantile_names[i], us.x)
					    .text);
	}
}

static void draw(FILE *out, const struct qc_stage_times *stage, const char *const *names)
{
	struct qc_plot plot = { .out = out,
				.width = QC_WIDE_PLOT,
				.height = 200,
				.x_title = "stage",
				.y_title = "microseconds" };
	unsigned int i, stages = 0;

	for (; stages < QC_TOTAL && names[stages]; stages++)
		plot.y_max = fmax(plot.y_max, fmax(stage[stages].figure[QC_P50].x,
						   stage[stages].figure[QC_P99].x) /
						      1000);
	plot.x_max = stages;
	qc_html(out, "<div class=\"wide\">");
	qc_plot_begin(&plot);
	for (i = 0; i < stages; i++)
		draw_stage(&plot, i, &stage[i], names[i]);
	qc_plot_end(&plot);
	qc_html(out, "</div>\n<p>");
	qc_plot_key(out, "rx", qc_quantile_names[QC_P50]);
	qc_plot_key(out, "stack", qc_quantile_names[QC_P99]);
	qc_html(out, "</p>\n");
}

static int put_tables(FILE *out, const struct qc_latency *latency, enum qc_direction direction)
{
	struct qc_table queues = { .grouped = true }, slowest = { .grouped = true };

	qc_latency_queues(&queues, latency, direction);
	if (qc_table_html(&queues, out))
		return -1;
	if (!latency->direction[direction].nr_slowest)
		return 0;
	qc_latency_slowest(&slowest, latency, direction);
	return qc_table_html(&slowest, out);
}

static int put_direction(FILE *out, const struct qc_input *input, enum qc_direction direction)
{
	const struct qc_latency *latency = input->model;
	const struct qc_latency_direction *results = &latency->direction[direction];
	struct qc_notes notes;
	int ret;

	qc_figure_begin(out,
			qc_word("%s: packets %s", input->name, qc_direction_names[direction]).text,
			input->origin);
	draw(out, results->all.stage, qc_latency_stage_names[direction]);
	if (put_tables(out, latency, direction) || qc_notes_begin(&notes))
		return -1;
	qc_note_direction(notes.out, results, direction);
	qc_note_sampling(notes.out, latency);
	ret = qc_notes_end(&notes, out);
	qc_figure_end(out);
	return ret;
}

static int put_latency(FILE *out, const struct qc_input *input)
{
	const struct qc_latency *latency = input->model;
	unsigned int direction;
	int figures = 0;

	for (direction = 0; direction < QC_NR_DIRECTIONS; direction++) {
		if (!latency->direction[direction].nr_queues)
			continue;
		if (put_direction(out, input, direction))
			return -1;
		figures++;
	}
	return figures;
}

static void get_latency(struct qc_input *input, const json_t *json, const char **bad)
{
	struct qc_latency *latency = input->model;

	qc_get_latency(latency, json, bad);
	input->origin = (struct qc_origin){ &latency->machine, &latency->port, latency->time_ns };
}

static void free_latency(void *model)
{
	qc_latency_free(model);
}

INPUT_KIND(latency) = {
	.type = "latency",
	.name = "latency",
	.size = sizeof(struct qc_latency),
	.get = get_latency,
	.free = free_latency,
	.undiagnosed = "a table has no counters to diagnose",
};

SECTION(latency) = {
	.id = "latency",
	.title = "Latency",
	.order = 70,
	.kind = &latency_kind,
	.write_input = put_latency,
	.if_empty = "Not measured: add a file from qcycles latency --json.",
};
