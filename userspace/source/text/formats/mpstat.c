// SPDX-License-Identifier: GPL-2.0
/* mpstat and sar. The lines of one CPU add up. */
#include <stdlib.h>

#include "source/text/format.h"

#define MAX_COLUMNS 12
#define IRQ_COLUMN 4
#define SOFT_COLUMN 5

/* Sums of hundredths of a percent, under a CPU's number or "all". */
enum {
	TIME_TOTAL,
	TIME_BUSY,
	TIME_SOFTIRQ,
	NR_TIMES,
};

struct table {
	unsigned int soft_column; /* from the header, or 0 without one */
	unsigned int irq_column;
	char held[128]; /* the start of a line, which may have been wrapped */
};

/* The row "all" is no CPU, and stands for them only if they are missing. */
static int fill_mpstat(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_counter *row;

	pasted->spread.of = "time in softirqs";
	qc_for_each_counter(row, series) {
		unsigned int index = strtoul(row->name, NULL, 10);
		struct qc_cpu_use *cpu;

		if (!strcmp(row->name, "all") && series->count > 1)
			continue;
		cpu = qc_cpus_get(&pasted->sum.cpus, index);
		if (!cpu)
			return -1;
		cpu->total_ms = row->last[TIME_TOTAL];
		cpu->busy_ms = row->last[TIME_BUSY];
		cpu->softirq_ms = row->last[TIME_SOFTIRQ];
		qc_fill_spread(pasted, index, cpu->softirq_ms * 10000 / cpu->total_ms);
	}
	return 0;
}

/* It shows the present, which a machine's totals may not, so it comes before them. */
static const struct qc_text_kind mpstat = {
	.name = "mpstat",
	.rank = 70,
	.averages = true,
	.cpu_use = true,
	.fill = fill_mpstat,
};

/* Keeps a line that ends before the softirqs' column, in case it was wrapped. */
static bool hold(struct table *table, const char *line)
{
	QC_TEXT_SET(table->held, line);
	return false;
}

/* sar has the same columns in another order. */
static bool read_header(struct table *table, const char *line)
{
	char word[QC_NAME_SIZE];
	unsigned int column = 0;
	const char *start = line;

	line = strchr(line, '%');
	if (!line || !qc_after(line, "%us") || !strstr(line, "%nice"))
		return false;
	table->soft_column = MAX_COLUMNS;
	table->irq_column = MAX_COLUMNS;
	for (; column < MAX_COLUMNS && qc_next_word(&line, word); column++) {
		if (!strcmp(word, "%soft"))
			table->soft_column = column;
		else if (!strcmp(word, "%irq"))
			table->irq_column = column;
	}
	return table->soft_column < MAX_COLUMNS || hold(table, start);
}

/* The time before the CPU takes one to three words, by the locale. */
static bool read_line(struct qc_scanner *scan, struct table *table, const char *line)
{
	unsigned int soft = table->soft_column ?: SOFT_COLUMN;
	unsigned int irq = table->irq_column ?: IRQ_COLUMN, count = 0, words = 0;
	const char *start = line;
	char word[QC_NAME_SIZE], cpu[QC_NAME_SIZE] = "";
	u64 column[MAX_COLUMNS + 1] = {}, value[NR_TIMES], n;

	if (read_header(table, line))
		return true;
	while (count < MAX_COLUMNS && qc_next_word(&line, word)) {
		if (qc_word_hundredths(word, &column[count]))
			count++;
		else if (!count && ++words <= 4)
			memcpy(cpu, word, sizeof(cpu));
		else
			break;
	}
	if (!count || column[soft] > 10100 ||
	    (strcmp(cpu, "all") && !(qc_parse_u64(cpu, 10, &n) && n < QC_MAX_CPUS)))
		return false;
	if (count <= (table->soft_column ? soft : 8))
		return hold(table, start);
	value[TIME_TOTAL] = 10000;
	value[TIME_SOFTIRQ] = column[soft];
	value[TIME_BUSY] = column[0] + column[1] + column[2] + column[irq] + column[soft];
	qc_scan_open(scan, &mpstat, "");
	qc_scan_sum(scan, cpu, value, NR_TIMES);
	return true;
}

static bool read_mpstat(struct qc_scanner *scan, const char *line)
{
	struct table *table = scan->state;
	char joined[2 * sizeof(table->held)], word[QC_NAME_SIZE];
	const char *rest = line;
	u64 percent;

	if (*table->held && qc_next_word(&rest, word) &&
	    (*word == '%' || qc_word_hundredths(word, &percent))) {
		snprintf(joined, sizeof(joined), "%s %.100s", table->held, line);
		line = joined;
	}
	table->held[0] = '\0';
	return read_line(scan, table, line);
}

TEXT_FORMAT(mpstat) = {
	.name = "mpstat",
	.commands = { "mpstat" },
	.state_size = sizeof(struct table),
	.read = read_mpstat,
};
