// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "record/codec.h"
#include "record/fair.h"
#include "record/recording.h"
#include "view/notes.h"
#include "view/section.h"

static const struct qc_section *const sections[] = {
	&qc_findings_section,	&qc_paths_section, &qc_scaling_section, &qc_queues_section,
	&qc_histograms_section, &qc_drops_section, &qc_latency_section, &qc_overhead_section,
	&qc_profile_section,	&qc_waits_section, &qc_setup_section,
};

static void put_place(FILE *out, const struct qc_row *origin)
{
	if (!origin)
		return;
	qc_html(out, "<span class=\"place\">%s%s</span>",
		qc_environment_names[origin->machine.environment],
		origin->machine.exact ? ", exact" : "");
}

void qc_figure_begin(FILE *out, const char *title, const struct qc_row *origin)
{
	qc_html(out, "<figure><figcaption><b>%s</b> ", title);
	put_place(out, origin);
	if (origin)
		qc_html(out, " <small>%s%s%s</small>", origin->machine.host,
			*origin->port.driver ? ", " : "", origin->port.driver);
	qc_html(out, "</figcaption>\n");
}

void qc_figure_end(FILE *out)
{
	qc_html(out, "</figure>\n");
}

int qc_each_recording(FILE *out, const struct qc_report *report,
		      int (*write)(FILE *out, const struct qc_input *input))
{
	const struct qc_input *input;
	int figures = 0;

	qc_for_each_input(input, report) {
		int ret = input->kind == QC_INPUT_RECORDING ? write(out, input) : 0;

		if (ret < 0)
			return -1;
		figures += ret;
	}
	return figures;
}

static void put_head(FILE *out)
{
	size_t i;

	qc_html(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta name=\"generator\" content=\"qcycles %s\">\n"
		"<title>qcycles report</title>\n",
		QC_VERSION);
	fprintf(out, "<style>\n%s</style>\n", qc_report_style);
	qc_html(out, "<header><h1>qcycles report</h1><nav>");
	for (i = 0; i < QC_ARRAY_SIZE(sections); i++)
		qc_html(out, "<a href=\"#%s\">%s</a> ", sections[i]->id, sections[i]->title);
	qc_html(out, "</nav></header>\n<main>\n");
}

static void put_input(FILE *out, const struct qc_input *input)
{
	const struct qc_row *origin = qc_input_origin(input);

	qc_html(out, "<tr><td>%s<td>%s", input->name, qc_input_kind_names[input->kind]);
	if (input->kind == QC_INPUT_RECORDING)
		qc_html(out, " of %s", qc_duration(qc_series_total(&input->series).ns).text);
	if (!origin) {
		qc_html(out, "<td colspan=\"3\">nothing was measured\n");
		return;
	}
	qc_html(out, *origin->port.name ? "<td>%s (%s)" : "<td>-", origin->port.name,
		origin->port.driver);
	qc_html(out, "<td>%s<td>", qc_date(origin->time_ns).text);
	put_place(out, origin);
	qc_html(out, "\n");
}

static bool is_new_machine(const struct qc_report *report, const struct qc_input *input,
			   const struct qc_machine *machine)
{
	while (input != report->input) {
		const struct qc_row *other = qc_input_origin(--input);

		if (other && qc_same_machine(&other->machine, machine) &&
		    !strcmp(other->machine.kernel, machine->kernel))
			return false;
	}
	return true;
}

static int put_inputs(FILE *out, const struct qc_report *report)
{
	const struct qc_input *input;
	struct qc_notes notes;

	qc_html(out,
		"<div class=\"scroll\"><table>\n<tr><th>file<th>holds<th>port<th>ended<th>taken on\n");
	qc_for_each_input(input, report)
		put_input(out, input);
	qc_html(out, "</table></div>\n");
	if (qc_notes_begin(&notes))
		return -1;
	qc_for_each_input(input, report) {
		const struct qc_row *origin = qc_input_origin(input);

		if (origin && is_new_machine(report, input, &origin->machine))
			qc_note_machine(notes.out, "Environment: ", &origin->machine);
	}
	return qc_notes_end(&notes, out);
}

static int put_section(FILE *out, const struct qc_report *report, const struct qc_section *section)
{
	int figures;

	qc_html(out, "<section id=\"%s\"><h2>%s</h2>\n", section->id, section->title);
	figures = section->write(out, report);
	if (!figures)
		qc_html(out, "<p class=\"empty\">%s</p>\n", section->if_empty);
	qc_html(out, "</section>\n");
	return figures < 0 ? -1 : 0;
}

int qc_report_write(FILE *out, const struct qc_report *report, struct qc_error *err)
{
	size_t i;

	put_head(out);
	if (put_inputs(out, report))
		return qc_no_memory(err);
	for (i = 0; i < QC_ARRAY_SIZE(sections); i++)
		if (put_section(out, report, sections[i]))
			return qc_no_memory(err);
	qc_html(out,
		"</main>\n<footer>A cycle is a TSC tick. A dash is not measured, which is not 0. Made by qcycles %s.</footer>\n</html>\n",
		QC_VERSION);
	return qc_flush(out, err);
}

static json_t *input_json(const struct qc_input *input)
{
	const struct qc_row *origin = qc_input_origin(input);
	json_t *json = json_pack("{ss,ss,ss?}", "file", input->name, "type",
				 qc_input_kind_names[input->kind], "environment",
				 origin ? qc_environment_names[origin->machine.environment] : NULL);

	if (input->kind == QC_INPUT_TABLE || input->latency || input->overhead)
		qc_put_unmeasured(json, "findings", "a table has no counters to diagnose");
	else if (input->kind == QC_INPUT_PROFILE)
		qc_put_unmeasured(json, "findings", "a profile has no counters to diagnose");
	else
		qc_json_put(json, "findings", qc_finding_list_json(&input->findings));
	return json;
}

json_t *qc_report_json(const struct qc_report *report)
{
	const struct qc_input *input;
	json_t *inputs = json_array();

	qc_for_each_input(input, report)
		qc_json_append(inputs, input_json(input));
	return json_pack("{si,so}", "format", QC_FORMAT, "inputs", inputs);
}
