// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdlib.h>

#include "out/html.h"
#include "out/table.h"

struct qc_table_line {
	char cell[QC_MAX_COLUMNS][QC_NAME_SIZE];
};

void qc_table_line(struct qc_table *table)
{
	if (!qc_array_add(table, line, nr_lines))
		table->out_of_memory = true;
	table->column = 0;
}

void qc_table_cell(struct qc_table *table, const char *format, ...)
{
	va_list args;
	char *cell;

	if (table->out_of_memory || table->column == QC_MAX_COLUMNS)
		return;
	cell = table->line[table->nr_lines - 1].cell[table->column++];
	va_start(args, format);
	vsnprintf(cell, QC_NAME_SIZE, format, args);
	va_end(args);
	qc_text_clean(cell);
}

void qc_table_figure(struct qc_table *table, struct qc_figure figure, int decimals)
{
	if (!figure.measured)
		qc_table_cell(table, "-");
	else if (table->grouped)
		qc_table_cell(table, "%s", qc_grouped(figure.x, decimals).text);
	else
		qc_table_cell(table, "%.*f", decimals, figure.x);
}

static int characters(const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

/* Returns the space between columns, which shrinks if the page is too narrow. */
static int lay_out(const struct qc_table *table, int *width)
{
	unsigned int i, j;
	int total = -2;

	for (j = 0; j < QC_MAX_COLUMNS; j++) {
		for (i = 0; i < table->nr_lines; i++)
			if (width[j] < characters(table->line[i].cell[j]))
				width[j] = characters(table->line[i].cell[j]);
		total += width[j] ? width[j] + 2 : 0;
	}
	return total > QC_PAGE_WIDTH ? 1 : 2;
}

static void print_line(const struct qc_table *table, const struct qc_table_line *line,
		       const int *width, int gap, FILE *out)
{
	unsigned int j;
	int owed = 0;

	for (j = 0; j < QC_MAX_COLUMNS; j++) {
		const char *cell = line->cell[j];
		int padding = width[j] - characters(cell);

		owed += j < table->left ? 0 : padding;
		if (*cell) {
			fprintf(out, "%*s%s", owed, "", cell);
			owed = 0;
		}
		owed += (j < table->left ? padding : 0) + gap;
	}
	fputc('\n', out);
}

int qc_table_print(struct qc_table *table, FILE *out, struct qc_error *err)
{
	int width[QC_MAX_COLUMNS] = {};
	int gap = lay_out(table, width);
	unsigned int i;

	fputc('\n', out);
	for (i = 0; i < table->nr_lines && !table->out_of_memory; i++)
		print_line(table, &table->line[i], width, gap, out);
	free(table->line);
	return table->out_of_memory ? qc_no_memory(err) : 0;
}

int qc_table_html(struct qc_table *table, FILE *out)
{
	unsigned int i, j;

	qc_html(out, "<div class=\"scroll\"><table>\n");
	for (i = 0; i < table->nr_lines; i++) {
		qc_html(out, "<tr>");
		for (j = 0; j < QC_MAX_COLUMNS && *table->line[0].cell[j]; j++)
			qc_html(out, j < table->left ? "<%s>%s" : "<%s class=\"number\">%s",
				i ? "td" : "th", table->line[i].cell[j]);
		qc_html(out, "\n");
	}
	qc_html(out, "</table></div>\n");
	free(table->line);
	return table->out_of_memory ? -1 : 0;
}
