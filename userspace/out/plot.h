/* SPDX-License-Identifier: GPL-2.0 */
/* A chart in inline SVG: a frame with two axes, and boxes in it. */
#ifndef QC_OUT_PLOT_H
#define QC_OUT_PLOT_H

#include "out/html.h"

#define QC_WIDE_PLOT 880

/**
 * struct qc_plot - x and y run from 0 to these limits
 * @out: the page
 * @width: of the whole picture, in pixels
 * @height: likewise
 * @x_max: more than 0
 * @y_max: the largest value. qc_plot_begin() rounds it up
 * @x_title: what the axis is, with its unit
 * @y_title: likewise. It also describes the picture to a screen reader
 */
struct qc_plot {
	FILE *out;
	double width;
	double height;
	double x_max;
	double y_max;
	const char *x_title;
	const char *y_title;
};

struct qc_box {
	double x0, x1, y0, y1;
};

/* A round distance that cuts @span into at most @parts. */
double qc_round_step(double span, unsigned int parts);

void qc_plot_begin(struct qc_plot *plot);
void qc_plot_end(const struct qc_plot *plot);

/* @style is a class of cmd/report/style.c. A box that has any height is visible. */
void qc_plot_box(const struct qc_plot *plot, struct qc_box box, const char *style, const char *tip);

/* A label under the frame; one over a point in it; a line from top to bottom. */
void qc_plot_tick(const struct qc_plot *plot, double x, const char *label);
void qc_plot_label(const struct qc_plot *plot, double x, double y, const char *label);
void qc_plot_divider(const struct qc_plot *plot, double x);

/* One entry of a legend. */
void qc_plot_key(FILE *out, const char *style, const char *meaning);

#endif /* QC_OUT_PLOT_H */
