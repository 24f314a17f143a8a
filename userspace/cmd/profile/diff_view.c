// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "cmd/profile/diff.h"
#include "cmd/profile/hotspots_view.h"
#include "record/figures/fair.h"
#include "record/files/recording.h"
#include "record/json/codec.h"
#include "record/privacy/host.h"
#include "view/notes.h"

struct diff {
	const struct qc_hotspots *const *pair;
	const char *const *names;
	struct qc_profile_diff lines;
};

static double change_of(const struct qc_diff_line *line)
{
	return line->value[1] - line->value[0];
}

static bool is_real(const struct qc_diff_line *line)
{
	return fabs(change_of(line)) > line->noise;
}

static const char *unit_of(const struct diff *diff)
{
	if (!diff->lines.per_packet)
		return "percent of the work";
	return qc_intern("%s per packet", qc_hotspots_unit(diff->pair[0]));
}

/* Why the two may differ for another reason than their code, or NULL. */
static const char *unlike(const struct diff *diff)
{
	const struct qc_hotspots *a = diff->pair[0], *b = diff->pair[1];
	const char *doubt = qc_host_doubt(&a->run.machine, &b->run.machine);

	if (doubt && !strcmp(a->run.machine.cpu, b->run.machine.cpu))
		return qc_intern("they may have been taken on different machines: %s", doubt);
	if (!qc_same_machine(&a->run.machine, &b->run.machine))
		return "they were taken on different machines";
	if (diff->lines.per_packet && a->sent != b->sent)
		return "one counts sent packets, and the other received ones";
	return NULL;
}

static void put_figures(struct qc_table *table, const struct diff *diff,
			const struct qc_diff_line *line)
{
	int decimals = qc_hotspots_decimals(diff->pair[0]);

	qc_table_cell(table, "%.*f", decimals, line->value[0]);
	qc_table_cell(table, "%.*f", decimals, line->value[1]);
	qc_table_cell(table, "%+.*f", decimals, change_of(line));
	qc_table_cell(table, "%.*f", decimals, line->noise);
	qc_table_cell(table, "%s", is_real(line) ? "*" : "");
}

static void fill_table(struct qc_table *table, const struct diff *diff, unsigned int top)
{
	static const char *const headings[] = { "function", "module", "before",
						"after",    "change", "noise" };
	unsigned int i;

	qc_table_line(table);
	for (i = 0; i < QC_ARRAY_SIZE(headings); i++)
		qc_table_cell(table, "%s", headings[i]);
	if (diff->lines.per_packet) {
		qc_table_line(table);
		qc_table_cell(table, "(all work)");
		qc_table_cell(table, "%s", "");
		put_figures(table, diff, &diff->lines.whole);
	}
	for (i = 0; i < diff->lines.count && i < top; i++) {
		qc_table_line(table);
		qc_function_cells(table, &diff->lines.line[i].function);
		put_figures(table, diff, &diff->lines.line[i]);
	}
}

static void note_side(FILE *out, const struct diff *diff, unsigned int side)
{
	const struct qc_hotspots *hot = diff->pair[side];
	struct qc_figure cost = qc_hotspots_cost(hot, 0, hot->packets);
	const char *lead = side ? "After: " : "Before: ";
	unsigned int i;

	if (!cost.measured)
		qc_paragraph(out, "%sfigures per packet are not measured: %s.", lead,
			     qc_why(cost.why));
	for (i = 0; i < QC_PROFILE_NOTES && hot->run.note[i]; i++) {
		const char *const *other = diff->pair[!side]->run.note;
		unsigned int j = 0;

		/* Equal texts share their storage. */
		while (j < QC_PROFILE_NOTES && other[j] != hot->run.note[i])
			j++;
		if (j == QC_PROFILE_NOTES || !side)
			qc_paragraph(out, "%s%s", j == QC_PROFILE_NOTES ? lead : "",
				     hot->run.note[i]);
	}
}

static int print_diff(FILE *out, const struct diff *diff, unsigned int top, struct qc_error *err)
{
	struct qc_table table = { .left = 2 };

	qc_paragraph(out, "From %s to %s, in %s.", diff->names[0], diff->names[1], unit_of(diff));
	fill_table(&table, diff, top ?: QC_TOP_LINES);
	if (qc_table_print(&table, out, err))
		return -1;
	fputc('\n', out);
	qc_paragraph(
		out,
		"* is more than the noise of sampling. Two runs may also differ in their load and batches.");
	if (unlike(diff))
		qc_paragraph(out, "Not comparable: %s.", unlike(diff));
	note_side(out, diff, 0);
	note_side(out, diff, 1);
	if (unlike(diff))
		qc_note_machine(out, "Before: ", &diff->pair[0]->run.machine);
	qc_note_machine(out,
			unlike(diff) ? "After: " : "Environment: ", &diff->pair[1]->run.machine);
	return qc_flush(out, err);
}

static json_t *put_line(json_t *json, const struct qc_diff_line *line)
{
	qc_json_put(json, "before", qc_json_number(line->value[0]));
	qc_json_put(json, "after", qc_json_number(line->value[1]));
	qc_json_put(json, "change", qc_json_number(change_of(line)));
	qc_json_put(json, "noise", qc_json_number(line->noise));
	qc_json_put(json, "significant", json_boolean(is_real(line)));
	return json;
}

static json_t *diff_json(const struct diff *diff, unsigned int top)
{
	const struct qc_machine *machine = &diff->pair[1]->run.machine;
	const struct qc_profile_diff *lines = &diff->lines;
	json_t *list = json_array();
	unsigned int i;

	for (i = 0; i < lines->count && (!top || i < top); i++)
		qc_json_append(list, put_line(qc_function_json(&lines->line[i].function),
					      &lines->line[i]));
	return json_pack("{si,ss,ss,ss,ss?,so,so}", "format", QC_FORMAT, "type", "profile-diff",
			 "environment", qc_environment_names[machine->environment], "unit",
			 unit_of(diff), "not_comparable", unlike(diff), "work",
			 put_line(json_object(), &lines->whole), "functions", list);
}

int qc_view_profile_diff(FILE *out, const struct qc_hotspots *const *pair, const char *const *names,
			 unsigned int top, bool json, struct qc_error *err)
{
	struct diff diff = { .pair = pair, .names = names };
	int ret;

	if (strcmp(qc_hotspots_unit(pair[0]), qc_hotspots_unit(pair[1])) != 0)
		return qc_bad_input(
			err,
			"'%s' was sampled on %s, and '%s' on %s; take both with the same --event",
			names[0], pair[0]->event, names[1], pair[1]->event);
	if (qc_profile_diff(&diff.lines, pair))
		return qc_no_memory(err);
	if (json)
		ret = qc_json_write(out, diff_json(&diff, top), JSON_INDENT(2), err);
	else
		ret = print_diff(out, &diff, top, err);
	free(diff.lines.line);
	return ret;
}
