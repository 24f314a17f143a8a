// SPDX-License-Identifier: GPL-2.0
/* What the CPUs did: mpstat and perf stat. Their lines are rates, and add up. */
#include <ctype.h>

#include "source/text/scanner.h"

#define MAX_COLUMNS 12
#define IRQ_COLUMN 4
#define SOFT_COLUMN 5

/* "48.25" or "48,25", in hundredths. */
static bool read_percent(const char *word, u64 *hundredths)
{
	size_t whole = strspn(word, QC_DIGITS);
	const char *part = word + whole + 1;

	if (!whole || whole > 6 || !word[whole] || !strchr(".,", word[whole]) ||
	    strspn(part, QC_DIGITS) != 2 || part[2])
		return false;
	qc_paste_number(word, "", hundredths);
	*hundredths = *hundredths * 100 + (part[0] - '0') * 10 + part[1] - '0';
	return true;
}

/* Keeps a line that ends before the softirqs' column, in case it was wrapped. */
static bool hold(struct qc_scanner *scan, const char *line)
{
	QC_TEXT_SET(scan->held, line);
	return false;
}

/* sar has the same columns in another order. */
static bool read_mpstat_header(struct qc_scanner *scan, const char *line)
{
	char word[QC_NAME_SIZE];
	unsigned int column = 0;
	const char *start = line;

	line = strchr(line, '%');
	if (!line || !qc_after(line, "%us") || !strstr(line, "%nice"))
		return false;
	scan->soft_column = MAX_COLUMNS;
	scan->irq_column = MAX_COLUMNS;
	for (; column < MAX_COLUMNS && qc_next_word(&line, word); column++) {
		if (!strcmp(word, "%soft"))
			scan->soft_column = column;
		else if (!strcmp(word, "%irq"))
			scan->irq_column = column;
	}
	return scan->soft_column < MAX_COLUMNS || hold(scan, start);
}

/* The time before the CPU takes one to three words, by the locale. */
static bool read_mpstat_line(struct qc_scanner *scan, const char *line)
{
	unsigned int soft = scan->soft_column ?: SOFT_COLUMN;
	unsigned int irq = scan->irq_column ?: IRQ_COLUMN, count = 0, words = 0;
	const char *start = line;
	char word[QC_NAME_SIZE], cpu[QC_NAME_SIZE] = "";
	u64 column[MAX_COLUMNS + 1] = {}, value[QC_NR_MPSTAT_COLUMNS], n;

	if (read_mpstat_header(scan, line))
		return true;
	while (count < MAX_COLUMNS && qc_next_word(&line, word)) {
		if (read_percent(word, &column[count]))
			count++;
		else if (!count && ++words <= 4)
			memcpy(cpu, word, sizeof(cpu));
		else
			break;
	}
	if (!count || column[soft] > 10100 ||
	    (strcmp(cpu, "all") && !(qc_parse_u64(cpu, 10, &n) && n < QC_MAX_CPUS)))
		return false;
	if (count <= (scan->soft_column ? soft : 8))
		return hold(scan, start);
	value[QC_MPSTAT_TOTAL] = 10000;
	value[QC_MPSTAT_SOFTIRQ] = column[soft];
	value[QC_MPSTAT_BUSY] = column[0] + column[1] + column[2] + column[irq] + column[soft];
	qc_scan_open(scan, QC_TEXT_MPSTAT, "");
	qc_scan_sum(scan, cpu, value, QC_NR_MPSTAT_COLUMNS);
	return true;
}

bool qc_read_mpstat(struct qc_scanner *scan, const char *line)
{
	char joined[2 * sizeof(scan->held)], word[QC_NAME_SIZE];
	const char *rest = line;
	u64 percent;

	if (*scan->held && qc_next_word(&rest, word) &&
	    (*word == '%' || read_percent(word, &percent))) {
		snprintf(joined, sizeof(joined), "%s %.100s", scan->held, line);
		line = joined;
	}
	scan->held[0] = '\0';
	return read_mpstat_line(scan, line);
}

/* "cpu_core/cycles:k/" is "cycles". */
static const char *event_name(char *word)
{
	static const char *const events[] = {
		"cycles",	"instructions",	    "cache-references",
		"cache-misses", "LLC-loads",	    "LLC-load-misses",
		"node-loads",	"node-load-misses", "L1-dcache-load-misses",
		"branches",	"context-switches", "page-faults",
	};
	char *slash = strchr(word, '/');
	int i;

	if (slash && slash[1])
		word = slash + 1;
	word[strcspn(word, ":/")] = '\0';
	i = qc_name_index(events, QC_ARRAY_SIZE(events), qc_after(word, "cpu-") ?: word);
	return i < 0 ? NULL : events[i];
}

/* With -I a line starts with a time, and with -A with a CPU. */
static const char *skip_perf_prefix(const char *line)
{
	size_t whole = strspn(line, QC_DIGITS);

	if (whole && line[whole] == '.' && strspn(line + whole + 1, QC_DIGITS) == 9)
		line += whole + 10;
	line += strspn(line, QC_BLANKS);
	if (qc_after(line, "CPU"))
		line += strcspn(line, QC_BLANKS);
	return line + strspn(line, QC_BLANKS);
}

/* grep may have left the misses alone, with "# 14.92% of all LL-cache hits". */
static void imply_loads(struct qc_scanner *scan, const char *event, u64 misses, const char *rest)
{
	const char *loads = !strcmp(event, "LLC-load-misses") ? "LLC-loads" :
			    !strcmp(event, "cache-misses")    ? "cache-references" :
								NULL;
	char word[QC_NAME_SIZE];
	u64 share, n;

	rest = qc_after(rest, "#");
	if (!loads || !rest || !qc_next_word(&rest, word))
		return;
	word[strcspn(word, ".,") + strnlen(word + strcspn(word, ".,"), 3)] = '\0';
	if (!read_percent(word, &share) || !share || misses > UINT64_MAX / 10000)
		return;
	n = misses * 10000 / share;
	snprintf(word, sizeof(word), QC_IMPLIED "%s", loads);
	qc_scan_sum(scan, word, &n, 1);
}

bool qc_read_perf(struct qc_scanner *scan, const char *line)
{
	char word[QC_NAME_SIZE];
	const char *rest, *event;
	u64 n = 0;

	if (qc_after(line, "Performance counter stats")) {
		qc_scan_close(scan);
		return true;
	}
	line = skip_perf_prefix(line);
	rest = qc_after(line, "<not supported>")       ?:
		       qc_after(line, "<not counted>") ?:
							 qc_paste_number(line, QC_THOUSANDS " ", &n);
	if (!rest)
		return false;
	/* With -x, the count and the event have an empty unit between them. */
	rest = qc_after(rest, ",,") ?: qc_after(rest, ";;") ?: rest;
	qc_next_word(&rest, word);
	word[strcspn(word, ",;")] = '\0';
	event = event_name(word);
	rest += strspn(rest, QC_BLANKS);
	if (!event || isalpha((u8)*rest))
		return false;
	qc_scan_open(scan, QC_TEXT_PERF, "");
	qc_scan_sum(scan, *line == '<' ? "not counted" : event, &n, 1);
	imply_loads(scan, event, n, rest);
	return true;
}
