// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/clock.h"
#include "view/report.h"

struct qc_origin qc_origin_of(const struct qc_row *row)
{
	if (!row)
		return (struct qc_origin){};
	return (struct qc_origin){ &row->machine, &row->port, row->time_ns };
}

/* Runs are not added up: each had its own traffic. A row has no ledger. */
void qc_input_add_run(struct qc_input *input, const struct qc_row *row, const char *run)
{
	struct qc_figure drops = row->figure[QC_FIG_DROPS];
	struct qc_input_loss *worst = &input->loss;
	struct qc_input_loss loss = {
		.row = row,
		.run = run,
		.packets = qc_no_value(row->absent ?: drops.why),
		.ns = (u64)fmin(row->figure[QC_FIG_SECONDS].x * QC_SEC, 0x1p63),
		.at_least = true,
	};

	if (drops.measured)
		loss.packets = qc_value((u64)fmin(drops.x, 0x1p63));
	if (row->time_ns > input->origin.time_ns)
		input->origin = qc_origin_of(row);
	if (!worst->row || loss.packets.n > worst->packets.n ||
	    (drops.measured && !worst->packets.measured) || (worst->row->absent && !row->absent))
		*worst = loss;
}

void qc_put_place(FILE *out, const struct qc_machine *machine)
{
	qc_html(out, "<span class=\"place\">%s%s</span>",
		qc_environment_names[machine->environment], machine->exact ? ", exact" : "");
}

void qc_figure_begin(FILE *out, const char *title, struct qc_origin origin)
{
	qc_html(out, "<figure><figcaption><b>%s</b> ", title);
	if (origin.machine) {
		const char *driver = origin.port ? origin.port->driver : "";

		qc_put_place(out, origin.machine);
		qc_html(out, " <small>%s%s%s</small>", origin.machine->host, *driver ? ", " : "",
			driver);
	}
	qc_html(out, "</figcaption>\n");
}

void qc_figure_end(FILE *out)
{
	qc_html(out, "</figure>\n");
}
