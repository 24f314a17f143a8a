// SPDX-License-Identifier: GPL-2.0
/* What doctor and sweep conclude. */
#include "view/findings.h"
#include "view/section.h"

static void put_advice(FILE *out, const char *text)
{
	const char *mark = qc_command_mark(text);
	char lead[QC_FINDING_TEXT];

	if (!mark) {
		qc_html(out, "%s", text);
		return;
	}
	snprintf(lead, sizeof(lead), "%.*s", (int)(mark - text), text);
	qc_html(out, "%s: <code class=\"command\">%s</code>", lead, mark + 2);
}

static void put_finding(FILE *out, const struct qc_finding *finding)
{
	qc_html(out, "<li><b>%s</b> <small><code>%s</code>%s%s, %s</small>\n<p>%s</p>\n<p>Fix: ",
		qc_finding_title(finding->id), qc_finding_name(finding->id),
		*finding->port ? " on " : "", finding->port, qc_certainty_name(finding->certainty),
		finding->evidence);
	put_advice(out, finding->fix);
	qc_html(out, "</p>\n");
}

/* It is in full view if it may be why nothing was found. */
static void put_missing(FILE *out, const struct qc_findings *findings)
{
	const struct qc_remarks *missing = &findings->missing;
	unsigned int i;

	if (!missing->count)
		return;
	qc_html(out, "<details%s><summary>What this file cannot tell</summary><ul class=\"notes\">",
		findings->count ? "" : " open");
	for (i = 0; i < missing->count; i++) {
		qc_html(out, "\n<li>");
		put_advice(out, missing->text[i]);
	}
	qc_html(out, "</ul></details>\n");
}

static void put_findings(FILE *out, const struct qc_input *input)
{
	const struct qc_findings *findings = &input->findings;
	unsigned int i;

	qc_figure_begin(out, input->name, qc_input_origin(input));
	if (findings->count) {
		qc_html(out, "<ol>\n");
		for (i = 0; i < findings->count; i++)
			put_finding(out, &findings->finding[i]);
		qc_html(out, "</ol>\n");
	} else if (input->rows.row->absent) {
		qc_html(out, "<p>Not diagnosed.</p>\n");
	} else {
		qc_html(out, "<p>Nothing found.</p>\n");
	}
	put_missing(out, findings);
	qc_figure_end(out);
}

static int write_findings(FILE *out, const struct qc_report *report)
{
	const struct qc_input *input;
	int figures = 0;

	qc_for_each_input(input, report) {
		if (input->kind != QC_INPUT_RECORDING && !input->sweep)
			continue;
		put_findings(out, input);
		figures++;
	}
	return figures;
}

const struct qc_section qc_findings_section = {
	"findings", "Findings", write_findings,
	"Not diagnosed: these files have no counters. Add a file from qcycles record."
};
