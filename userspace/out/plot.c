// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "out/plot.h"

/* The margins around the frame, in pixels. */
#define LEFT 46.0
#define RIGHT 16.0
#define TOP 36.0
#define BOTTOM 38.0

#define LEAST_SIZE 1.0

static double x_at(const struct qc_plot *plot, double x)
{
	return LEFT + x / plot->x_max * (plot->width - LEFT - RIGHT);
}

static double y_at(const struct qc_plot *plot, double y)
{
	return plot->height - BOTTOM - y / plot->y_max * (plot->height - TOP - BOTTOM);
}

double qc_round_step(double span, unsigned int parts)
{
	double least = span > 0 ? span / parts : 1;
	double unit = pow(10, floor(log10(least)));

	if (least <= unit)
		return unit;
	if (least <= 2 * unit)
		return 2 * unit;
	return (least <= 5 * unit ? 5 : 10) * unit;
}

void qc_plot_begin(struct qc_plot *plot)
{
	double step = qc_round_step(plot->y_max, plot->height < 200 ? 3 : 5);
	unsigned int i, lines = (unsigned int)fmax(ceil(plot->y_max / step), 1);

	plot->y_max = lines * step;
	qc_html(plot->out,
		"<svg role=\"img\" aria-label=\"%s, by %s\" viewBox=\"0 0 %.0f %.0f\">\n",
		plot->y_title, plot->x_title, plot->width, plot->height);
	qc_html(plot->out, "<text x=\"0\" y=\"13\">%s</text>\n", plot->y_title);
	for (i = 0; i <= lines; i++) {
		double y = y_at(plot, i * step);

		qc_html(plot->out,
			"<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/><text class=\"end\" x=\"%.0f\" y=\"%.1f\">%s</text>\n",
			LEFT, y, plot->width - RIGHT, LEFT - 6, y + 4, qc_brief(i * step).text);
	}
}

void qc_plot_end(const struct qc_plot *plot)
{
	qc_html(plot->out, "<text class=\"mid\" x=\"%.0f\" y=\"%.0f\">%s</text></svg>\n",
		x_at(plot, plot->x_max / 2), plot->height - 4, plot->x_title);
}

void qc_plot_box(const struct qc_plot *plot, struct qc_box box, const char *style, const char *tip)
{
	/* On whole pixels, neighbours leave no hairline between them. */
	double left = round(x_at(plot, box.x0)), bottom = y_at(plot, box.y0);
	double height = fmax(bottom - y_at(plot, box.y1), LEAST_SIZE);

	if (box.y1 <= box.y0)
		return;
	qc_html(plot->out,
		"<rect class=\"%s\" x=\"%.0f\" y=\"%.1f\" width=\"%.0f\" height=\"%.1f\"><title>%s</title></rect>\n",
		style, left, bottom - height, fmax(round(x_at(plot, box.x1)) - left, LEAST_SIZE),
		height, tip);
}

void qc_plot_tick(const struct qc_plot *plot, double x, const char *label)
{
	qc_html(plot->out, "<text class=\"mid\" x=\"%.1f\" y=\"%.0f\">%s</text>\n", x_at(plot, x),
		plot->height - BOTTOM + 16, label);
}

void qc_plot_label(const struct qc_plot *plot, double x, double y, const char *label)
{
	qc_html(plot->out, "<text class=\"mid ink\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
		x_at(plot, x), y_at(plot, y) - 5, label);
}

void qc_plot_divider(const struct qc_plot *plot, double x)
{
	qc_html(plot->out, "<path class=\"divider\" d=\"M%.1f %.0fV%.0f\"/>\n", x_at(plot, x), TOP,
		plot->height - BOTTOM);
}

void qc_plot_key(FILE *out, const char *style, const char *meaning)
{
	qc_html(out, "<span class=\"key\"><i class=\"%s\"></i>%s</span>\n", style, meaning);
}
