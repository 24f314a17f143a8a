// SPDX-License-Identifier: GPL-2.0
/* Each recording's losses and packets over time, and its ledger. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cmd/report/recording.h"
#include "out/plot.h"
#include "record/figures/cost.h"
#include "view/ledger.h"

enum track {
	LOST,
	RECEIVED
};

static const char *const track_titles[] = {
	[LOST] = "packets lost per second",
	[RECEIVED] = "packets received per second",
};

/* What a bin adds to a track: @base stands on the axis, and the rest on that. */
struct reading {
	u64 packets;
	u64 base;
	u64 ns;
};

static struct reading read_bin(const struct qc_bin *bin, enum track track)
{
	if (track == LOST)
		return (struct reading){ bin->lost, bin->unreceived, bin->lost_ns };
	return (struct reading){ bin->received, bin->received, bin->received_ns };
}

static void put_bin(const struct qc_plot *plot, const struct qc_bin *bin, enum track track,
		    double start)
{
	struct reading r = read_bin(bin, track);
	struct qc_box box = { start, start + qc_seconds(bin->ns), 0, qc_per_second(r.base, r.ns) };
	struct qc_word tip = qc_word("%s: %s packets in %s", qc_date(bin->time_ns).text,
				     qc_grouped((double)r.packets, 0).text, qc_duration(r.ns).text);

	if (!r.ns) {
		box.y1 = plot->y_max;
		qc_plot_box(plot, box, "unsplit unlike", "not measured");
		return;
	}
	qc_plot_box(plot, box, track == LOST ? "lost" : "rx", tip.text);
	box.y0 = box.y1;
	box.y1 = qc_per_second(r.packets, r.ns);
	qc_plot_box(plot, box, "late", tip.text);
}

static const struct time_unit {
	double from; /* the shortest axis that uses it, in seconds */
	double seconds;
	const char *name;
} units[] = {
	{ 3 * 3600, 3600, "h" },
	{ 300, 60, "min" },
	{ 0, 1, "s" },
};

static void put_ticks(const struct qc_plot *plot)
{
	const struct time_unit *unit = units;
	unsigned int i;
	double step;

	while (plot->x_max < unit->from)
		unit++;
	step = qc_round_step(plot->x_max / unit->seconds, 10);
	for (i = 0; i * step * unit->seconds <= plot->x_max; i++)
		qc_plot_tick(plot, i * step * unit->seconds,
			     qc_word("%g %s", i * step, unit->name).text);
}

static void put_track(FILE *out, const struct qc_series *series, enum track track)
{
	struct qc_bin total = qc_series_total(series);
	struct qc_word axis = qc_word("%s from %s", total.has_gap ? "recorded time" : "time",
				      qc_date(total.time_ns).text);
	struct qc_plot plot = { .out = out,
				.width = QC_WIDE_PLOT,
				.height = 160,
				.x_max = qc_seconds(total.ns),
				.x_title = axis.text,
				.y_title = track_titles[track] };
	double start = 0;
	unsigned int i;

	for (i = 0; i < series->count; i++) {
		struct reading r = read_bin(&series->bin[i], track);

		plot.y_max = fmax(plot.y_max, qc_per_second(r.packets, r.ns));
	}
	qc_html(out, "<div class=\"wide\">");
	qc_plot_begin(&plot);
	for (i = 0; i < series->count; i++) {
		put_bin(&plot, &series->bin[i], track, start);
		if (series->bin[i].has_gap)
			qc_plot_divider(&plot, start);
		start += qc_seconds(series->bin[i].ns);
	}
	put_ticks(&plot);
	qc_plot_end(&plot);
	qc_html(out, "</div>\n");
}

static void put_verdict(FILE *out, const struct qc_series *series, const struct qc_bin *total,
			const struct qc_input_loss *loss)
{
	const struct qc_bin *worst = &series->worst;

	if (!total->lost_ns)
		qc_html(out, "<p>Losses not measured: %s.</p>\n", qc_why(series->unseen));
	else if (!total->lost)
		qc_html(out, "<p>No loss was counted in %s.%s</p>\n",
			qc_duration(total->lost_ns).text,
			loss->at_least ? " Not all losses could be seen." : "");
	else
		qc_html(out, "<p>%s%s packets lost in %s. The worst was %s in %s, at %s.</p>\n",
			qc_loss_opening(loss), qc_grouped((double)total->lost, 0).text,
			qc_duration(total->lost_ns).text, qc_grouped((double)worst->lost, 0).text,
			qc_duration(worst->ns).text, qc_date(worst->time_ns).text);
}

static void put_legend(FILE *out, const struct qc_series *series, const struct qc_bin *total)
{
	qc_html(out, "<p>");
	if (total->unreceived)
		qc_plot_key(out, "lost", "lost in the NIC or its rings");
	if (total->lost > total->unreceived)
		qc_plot_key(out, "late", "lost in the kernel, or by a reader");
	if ((total->lost && total->lost_ns < total->ns) || total->received_ns < total->ns)
		qc_plot_key(out, "unsplit unlike", "not measured");
	qc_html(out, "<small>A bar is the mean over about %s.%s</small></p>\n",
		qc_duration(total->ns / series->count).text,
		total->has_gap ? " At a dashed line, time is left out." : "");
}

static void put_entry(FILE *out, const struct qc_ledger_entry *entry)
{
	qc_html(out, "<tr><td>%s<td class=\"kept\">%s<td class=\"number\">%s%s\n", entry->place,
		entry->what, qc_count_words(entry->estimated, entry->at_least),
		qc_figure_word(qc_figure_of(entry->total), 0).text);
}

static int put_ledger(FILE *out, const struct qc_ledger *ledger)
{
	struct qc_ledger_entries entries;
	struct qc_remarks notes = {};
	unsigned int i;

	if (qc_ledger_entries(&entries, ledger, ledger, false))
		return -1;
	if (entries.count > 1) {
		qc_html(out,
			"<div class=\"scroll\"><table>\n<tr><th>lost at<th>what<th class=\"number\">packets\n");
		for (i = 0; i < entries.count; i++)
			put_entry(out, &entries.entry[i]);
		qc_html(out, "</table></div>\n");
	}
	free(entries.entry);
	qc_ledger_notes(&notes, ledger);
	if (!ledger->measured)
		qc_remark(&notes,
			  "The recording has no ledger, so only the NIC's own drops are here.");
	qc_html(out, "<ul class=\"notes\">\n");
	for (i = 0; i < notes.count; i++)
		qc_html(out, "<li>%s\n", notes.text[i]);
	qc_html(out, "</ul>\n");
	return 0;
}

static int put_drops(FILE *out, const struct qc_input *input)
{
	const struct qc_recorded *recorded = input->model;
	const struct qc_series *series = &recorded->series;
	struct qc_bin total = qc_series_total(series);

	if (!total.ns)
		return 0;
	qc_figure_begin(out, input->name, qc_origin_of(recorded->rows.row));
	put_verdict(out, series, &total, &input->loss);
	if (total.lost)
		put_track(out, series, LOST);
	put_track(out, series, RECEIVED);
	put_legend(out, series, &total);
	if (put_ledger(out, &recorded->ledger))
		return -1;
	qc_figure_end(out);
	return 1;
}

SECTION(drops) = {
	.id = "drops",
	.title = "Drops over time",
	.order = 60,
	.kind = &qc_recording_kind,
	.write_input = put_drops,
	.if_empty = "Not measured: add a file from qcycles record.",
};
