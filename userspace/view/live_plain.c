// SPDX-License-Identifier: GPL-2.0
/* top without a terminal: every column, in whole numbers, or JSON. */
#include "base/file.h"
#include "out/table.h"
#include "record/codec.h"
#include "view/events.h"
#include "view/ledger.h"
#include "view/live.h"
#include "view/notes.h"

static void add_headings(struct qc_table *table)
{
	unsigned int i;

	qc_table_line(table);
	qc_table_cell(table, "queue");
	for (i = 0; i < QC_NR_LIVE_FIGURES; i++)
		if (qc_live_columns[i].name)
			qc_table_cell(table, "%s", qc_live_columns[i].name);
	qc_table_line(table);
	qc_table_cell(table, "%s", "");
	for (i = 0; i < QC_NR_LIVE_FIGURES; i++)
		if (qc_live_columns[i].name)
			qc_table_cell(table, "%s", qc_live_columns[i].unit);
}

static void add_line(struct qc_table *table, const struct qc_live_line *line)
{
	unsigned int i;

	qc_table_line(table);
	if (line->name)
		qc_table_cell(table, "%s", line->name);
	else
		qc_table_cell(table, "%u", line->index);
	for (i = 0; i < QC_NR_LIVE_FIGURES; i++) {
		struct qc_figure figure = line->figure[i];
		bool small = figure.x > 0 && figure.x < 1;

		if (qc_live_columns[i].name)
			qc_table_figure(table, figure,
					i == QC_LIVE_BATCH || i == QC_LIVE_LOAD || small);
	}
}

static int print_queues(FILE *out, const struct qc_live *live, const struct qc_live_order *order,
			struct qc_error *err)
{
	struct qc_table table = { .left = 1 };
	struct qc_live_list list;
	unsigned int i;

	if (!live->nr_lines)
		return 0;
	qc_live_list(&list, live, order);
	add_headings(&table);
	add_line(&table, live->line);
	for (i = 0; i < list.count; i++)
		add_line(&table, list.line[i]);
	for (i = 1 + live->nr_queues; i < live->nr_lines; i++)
		add_line(&table, &live->line[i]);
	if (qc_table_print(&table, out, err))
		return -1;
	if (list.folded)
		fprintf(out, "(%u idle; --all lists them)\n", list.folded);
	return qc_view_events(out, &live->row, 1, err);
}

static void print_heading(FILE *out, const struct qc_live *live)
{
	char clock[QC_SHORT_SIZE], sentence[QC_SENTENCE_SIZE];
	const struct qc_row *row = &live->row;

	qc_live_clock(clock, live);
	qc_paragraph(out, "%s %s (%s), %.2f s, %s, source: %s", clock, row->port.name,
		     row->port.driver, live->seconds,
		     qc_environment_names[row->machine.environment], live->source);
	if (live->steps == 1)
		qc_note_machine(out, "Environment: ", &row->machine);
	qc_live_headroom(sentence, live);
	qc_paragraph(out, "%s", sentence);
	if (row->absent)
		return;
	qc_live_cpus(sentence, live);
	qc_paragraph(out, "%s", sentence);
}

int qc_view_live(FILE *out, const struct qc_live *live, const struct qc_live_order *order,
		 struct qc_error *err)
{
	struct qc_remarks notes = {};
	unsigned int i;

	print_heading(out, live);
	if (print_queues(out, live, order, err) ||
	    qc_view_ledger(out, &live->ledger, &live->total, order->idle, err))
		return -1;
	qc_live_notes(&notes, live);
	qc_ledger_notes(&notes, &live->ledger);
	for (i = 0; i < notes.count; i++) {
		fputs(i ? "" : "\n", out);
		qc_paragraph(out, "%s", notes.text[i]);
	}
	fputc('\n', out);
	return qc_flush(out, err);
}

static json_t *line_json(const struct qc_live_line *line)
{
	json_t *json = line->name ? json_pack("{ss}", "name", line->name) :
				    json_pack("{si}", "queue", (int)line->index);
	unsigned int i;

	for (i = 0; i < QC_NR_LIVE_FIGURES; i++)
		qc_put_figure(json, qc_live_keys[i], line->figure[i]);
	return json;
}

static void put_lines(json_t *json, const struct qc_live *live)
{
	json_t *queues = json_array(), *unqueued = json_array();
	unsigned int i;

	if (live->nr_lines)
		qc_json_put(json, "all", line_json(live->line));
	else
		qc_put_unmeasured(json, "all", live->row.absent);
	for (i = 1; i < live->nr_lines; i++)
		qc_json_append(i <= live->nr_queues ? queues : unqueued, line_json(&live->line[i]));
	qc_json_put(json, "queues", queues);
	qc_json_put(json, "aside", unqueued);
}

int qc_view_live_json(FILE *out, const struct qc_live *live, struct qc_error *err)
{
	const struct qc_row *row = &live->row;
	json_t *notes = json_array();
	json_t *json = json_pack("{si,ss,sb,ss,ss,ss,ss,ss,ss?,sb,sb}", "format", 1, "environment",
				 qc_environment_names[row->machine.environment], "exact",
				 row->machine.exact, "interface", row->port.name, "driver",
				 row->port.driver, "source", qc_source_names[row->source], "path",
				 qc_path_names[row->path], "scope", qc_scope_names[row->scope],
				 "handler", row->handler[0] ? row->handler : NULL, "estimated",
				 row->estimated, "incomplete", row->incomplete);
	unsigned int i;

	qc_json_put(json, "time_ns", qc_json_u64(row->time_ns));
	qc_put_figure(json, "seconds", qc_live_seconds(live));
	put_lines(json, live);
	qc_cpus_put(json, &row->cpus);
	qc_events_put_figures(json, &row->events);
	qc_json_put(json, "ledger", qc_ledger_json(&live->ledger));
	qc_json_put(json, "ledger_since_start", qc_ledger_json(&live->total));
	for (i = 0; i < QC_MAX_NOTES && row->note[i]; i++)
		qc_json_append(notes, json_string(row->note[i]));
	qc_json_put(json, "notes", notes);
	return qc_json_write(out, json, JSON_COMPACT, err);
}
