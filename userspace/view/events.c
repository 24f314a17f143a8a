// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "out/table.h"
#include "view/events.h"

#define LEAD_WIDTH 16 /* of the path and the queue */
#define CELL_WIDTH 8

const char *const qc_ipc_column = "IPC";

/* Saved rows may have other events than fresh ones, so these are the union. */
struct columns {
	const char *name[QC_NR_PATHS * QC_MAX_EVENTS + 1];
	unsigned int count;
};

struct sheet {
	const struct qc_row *row;
	const struct qc_row *end;
	struct columns columns;
};

const char *qc_event_text(char text[QC_NAME_SIZE], struct qc_event_figure figure)
{
	double x = figure.value.x;
	int decimals = x >= 10 ? 1 : 2;

	if (!figure.value.measured)
		return "-";
	if (x > 0 && x < 0.1)
		decimals = (int)fmin(1 - floor(log10(x)), 6);
	snprintf(text, QC_NAME_SIZE, "%s%.*f", figure.scaled ? "~" : "", decimals, x);
	return text;
}

static void add_column(struct columns *columns, const char *name)
{
	if (columns->count < QC_ARRAY_SIZE(columns->name) &&
	    qc_name_index(columns->name, columns->count, name) < 0)
		columns->name[columns->count++] = name;
}

static void add_columns(struct columns *columns, const struct qc_events *events)
{
	unsigned int i;

	for (i = 0; i < events->count; i++) {
		const char *name = events->event[i].name;

		add_column(columns, name);
		if (!strcmp(name, QC_EVENT_CPU_CYCLES) && qc_events_have_ipc(events))
			add_column(columns, qc_ipc_column);
	}
}

struct qc_event_figure qc_event_cell(const struct qc_events *events, const char *column, int queue)
{
	if (column == qc_ipc_column)
		return qc_events_ipc(events, queue);
	return qc_events_per_packet(events, column, queue);
}

static void add_line(struct qc_table *table, const struct qc_row *row, int queue,
		     const char *const *name, unsigned int count)
{
	char text[QC_NAME_SIZE];

	qc_table_line(table);
	qc_table_cell(table, "%s", qc_path_names[row->path]);
	if (queue == QC_ALL_QUEUES)
		qc_table_cell(table, "all");
	else
		qc_table_cell(table, "%d", queue);
	for (; count--; name++)
		qc_table_cell(table, "%s",
			      qc_event_text(text, qc_event_cell(&row->events, *name, queue)));
}

static void add_heading(struct qc_table *table, const char *const *name, unsigned int count)
{
	unsigned int i;

	qc_table_line(table);
	qc_table_cell(table, "path");
	qc_table_cell(table, "queue");
	for (i = 0; i < count; i++)
		qc_table_cell(table, "%s", name[i]);
	qc_table_line(table);
	qc_table_cell(table, "%s", "");
	qc_table_cell(table, "%s", "");
	for (i = 0; i < count; i++)
		qc_table_cell(table, "%s", name[i] == qc_ipc_column ? "" : "/pkt");
}

static int print_table(FILE *out, const struct sheet *sheet, const char *const *name,
		       unsigned int count, struct qc_error *err)
{
	struct qc_table table = { .left = 1 };
	const struct qc_row *row;
	unsigned int i;

	add_heading(&table, name, count);
	for (row = sheet->row; row < sheet->end; row++) {
		const struct qc_events *events = &row->events;

		if (!events->measured)
			continue;
		add_line(&table, row, QC_ALL_QUEUES, name, count);
		for (i = 0; i < events->nr_queues; i++)
			if (events->queue[i].packets && row->nr_queues > 1)
				add_line(&table, row, (int)events->queue[i].index, name, count);
	}
	return qc_table_print(&table, out, err);
}

/* How many of @count columns fit the page; at least one. */
static unsigned int fitting(const char *const *name, unsigned int count)
{
	size_t width = LEAD_WIDTH;
	unsigned int i;

	for (i = 0; i < count; i++) {
		width += 1 + (strlen(name[i]) > CELL_WIDTH ? strlen(name[i]) : CELL_WIDTH);
		if (i && width > QC_PAGE_WIDTH)
			break;
	}
	return i;
}

/* What must be said of one event's figure, or NULL. */
static const char *remark(const struct qc_row *row, unsigned int event)
{
	struct qc_event_figure figure =
		qc_events_per_packet(&row->events, row->events.event[event].name, QC_ALL_QUEUES);

	if (figure.scaled)
		return qc_intern(
			"~ scaled from %.0f%% of the packets, as it had a counter only in their polls",
			floor(figure.percent));
	return figure.value.why;
}

/* Events with the same remark share a line. Equal texts share an address. */
static void print_remarks(FILE *out, const struct qc_row *row)
{
	const struct qc_events *events = &row->events;
	const char *remarks[QC_MAX_EVENTS];
	unsigned int i, j;

	for (i = 0; i < events->count; i++)
		remarks[i] = remark(row, i);
	for (i = 0; i < events->count; i++) {
		const char *names = events->event[i].name;

		if (!remarks[i])
			continue;
		for (j = i + 1; j < events->count; j++) {
			if (remarks[j] != remarks[i])
				continue;
			names = qc_intern("%s, %s", names, events->event[j].name);
			remarks[j] = NULL;
		}
		qc_paragraph(out, "%s: %s: %s", qc_path_names[row->path], names, remarks[i]);
	}
}

static bool counted_any(const struct qc_events *events)
{
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (events->event[i].state == QC_EVENT_COUNTED)
			return true;
	return false;
}

int qc_view_events(FILE *out, const struct qc_row *rows, unsigned int count, struct qc_error *err)
{
	struct sheet sheet = { .row = rows, .end = rows + count };
	const struct qc_row *row;
	unsigned int at, some;

	for (row = rows; row < sheet.end; row++)
		add_columns(&sheet.columns, &row->events);
	if (!sheet.columns.count)
		return 0;
	for (at = 0; at < sheet.columns.count; at += some) {
		some = fitting(sheet.columns.name + at, sheet.columns.count - at);
		if (print_table(out, &sheet, sheet.columns.name + at, some, err))
			return -1;
	}
	fputc('\n', out);
	for (row = rows; row < sheet.end; row++) {
		if (row->events.covers && counted_any(&row->events))
			qc_paragraph(out, "%s: events are counted in %s", qc_path_names[row->path],
				     row->events.covers);
		print_remarks(out, row);
	}
	return 0;
}
