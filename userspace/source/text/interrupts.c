// SPDX-License-Identifier: GPL-2.0
/* /proc/interrupts and /proc/softirqs, and FreeBSD's vmstat -i. */
#include <ctype.h>

#include "source/text/scanner.h"

static bool is_softirq(const char *label)
{
	static const char *const names[] = { "NET_RX", "TIMER", "SCHED", "RCU" };

	return qc_name_index(names, QC_ARRAY_SIZE(names), label) >= 0;
}

/* A row has room for the highest number, so a gap must not make a short one huge. */
static bool is_next_cpu(const struct qc_cpu_row *row, u64 cpu)
{
	return cpu < QC_MAX_CPUS && cpu < 64 + 8 * row->nr_cpus;
}

/* Offline CPUs have no column. A wrapped header goes on with higher numbers. */
static bool read_header(struct qc_scanner *scan, const char *line)
{
	struct qc_cpu_row *row = &scan->cpu_row;
	char word[QC_NAME_SIZE];
	bool found = false;
	u64 cpu;

	while (qc_next_word(&line, word) && qc_after(word, "CPU") &&
	       qc_parse_u64(word + 3, 10, &cpu) && is_next_cpu(row, cpu)) {
		if (!found && *line && !strstr(line, "CPU"))
			return false;
		if (!found)
			qc_end_cpu_row(scan);
		if (row->nr_cpus && cpu <= row->cpu[row->nr_cpus - 1])
			row->nr_cpus = 0;
		row->cpu[row->nr_cpus++] = cpu;
		found = true;
	}
	scan->interrupted |= found;
	return found;
}

static void put_row(struct qc_scanner *scan, enum qc_text_series_kind kind, const char *name)
{
	struct qc_cpu_row *row = &scan->cpu_row;
	bool before = scan->before;

	qc_scan_open(scan, kind, "");
	scan->before = row->before;
	qc_scan_put(scan, name, row->count, row->width);
	scan->before = before;
	if (row->columns > scan->reading.cpus)
		scan->reading.cpus = row->columns;
	scan->reading.whole |= !scan->context.filtered && row->nr_cpus;
	row->label[0] = '\0';
}

void qc_end_cpu_row(struct qc_scanner *scan)
{
	struct qc_cpu_row *row = &scan->cpu_row;

	if (is_softirq(row->label) && row->width) {
		if (row->columns < row->nr_cpus)
			row->label[0] = '\0';
		else
			put_row(scan, QC_TEXT_SOFTIRQS, row->label);
	} else if (*row->label && !row->counted && row->columns > 1) {
		qc_remark(&scan->transcript->doubts,
			  "Lines of /proc/interrupts are cut before their names, and are left out. Save it to a file, and give that.");
	}
	row->label[0] = '\0';
}

static void add_count(struct qc_cpu_row *row, u64 n)
{
	unsigned int cpu = row->columns < row->nr_cpus ? row->cpu[row->columns] : row->width;

	if (cpu >= QC_MAX_CPUS)
		return;
	while (row->width < cpu)
		row->count[row->width++] = 0;
	row->count[row->width++] = n;
	row->columns++;
}

/* cxgb4's "eth0 (queue 3)" is three words. */
static bool read_action(struct qc_scanner *scan, char *word, const char *rest)
{
	char name[3 * QC_NAME_SIZE];
	struct qc_irq_name irq;
	int at;

	word[strcspn(word, ",")] = '\0';
	at = snprintf(name, sizeof(name), "%s ", scan->cpu_row.label);
	snprintf(name + at, sizeof(name) - at, "%s%.14s", word,
		 qc_after(rest, " (queue ") ? rest : "");
	if (!qc_irq_name(&irq, name + at) || strlen(name) >= QC_NAME_SIZE)
		return false;
	put_row(scan, QC_TEXT_INTERRUPTS, name);
	return true;
}

static bool is_chip(const char *word)
{
	static const char *const parts[] = { "edge",  "MSI",  "APIC", "fasteoi",
					     "level", "xen-", "GIC",  "PIC" };
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(parts); i++)
		if (strcasestr(word, parts[i]))
			return true;
	return false;
}

/* The row stays open if the line ends before its name. Says if any of it fitted. */
static bool read_columns(struct qc_scanner *scan, const char *line)
{
	struct qc_cpu_row *row = &scan->cpu_row;
	bool fitted = false, open = true;
	char word[QC_NAME_SIZE];
	u64 n;

	while (qc_next_word(&line, word)) {
		bool number = qc_word_number(word, &n);

		if (!word[strspn(word, ".[]")])
			continue;
		if (number && !row->counted) {
			add_count(row, n);
		} else if (is_softirq(row->label)) {
			open = false;
			break;
		} else if (row->width && read_action(scan, word, line)) {
			return true;
		}
		open = number || is_chip(word);
		if (!open && !fitted)
			break;
		row->counted |= !number;
		fitted = true;
	}
	if (!open)
		qc_end_cpu_row(scan);
	return fitted;
}

/* "56:" or "NET_RX:", and then a number. */
static const char *row_start(const char *line, char label[QC_NAME_SIZE])
{
	size_t length = strspn(line, QC_DIGITS);
	const char *rest;

	length = length ?: strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
	if (!length || length > 12 || line[length] != ':')
		return NULL;
	rest = line + length + 1;
	rest += strspn(rest, QC_BLANKS);
	/* Not a time of day. */
	if (!isdigit((u8)*rest) || rest[strspn(rest, QC_DIGITS)] == ':')
		return NULL;
	memcpy(label, line, length);
	label[length] = '\0';
	return rest;
}

bool qc_read_cpu_row(struct qc_scanner *scan, const char *line)
{
	struct qc_cpu_row *row = &scan->cpu_row;
	char label[QC_NAME_SIZE];
	const char *rest;

	if (read_header(scan, line))
		return true;
	rest = row_start(line, label);
	if (!rest)
		return *row->label && read_columns(scan, line);
	qc_end_cpu_row(scan);
	if (!isdigit((u8)*label) && !is_softirq(label))
		return row->nr_cpus;
	memcpy(row->label, label, sizeof(label));
	row->width = 0;
	row->columns = 0;
	row->counted = false;
	row->before = scan->before;
	read_columns(scan, rest);
	return row->nr_cpus || row->columns > 1 || is_softirq(label) || is_chip(rest);
}

/* Cuts the last word off @text, if it is a number. */
static bool cut_number(char *text, u64 *number)
{
	char *word = text + strlen(text), *end;

	while (word > text && !isblank((u8)word[-1]))
		word--;
	if (!qc_word_number(word, number))
		return false;
	for (end = word; end > text && isblank((u8)end[-1]);)
		end--;
	*end = '\0';
	return true;
}

/* "irq256: bce0  1234  56", "irq264: igb0:que 0 ..." or "cpu3:timer ...". */
bool qc_read_vmstat(struct qc_scanner *scan, const char *line)
{
	const char *rest = qc_after(line, "irq") ?: qc_after(line, "cpu");
	char text[128], name[QC_NAME_SIZE];
	struct qc_text_series *reading;
	struct qc_irq_name irq;
	u64 number, value[2];

	rest = rest ? qc_paste_number(rest, "", &number) : NULL;
	if (!rest || *rest != ':')
		return false;
	snprintf(text, sizeof(text), "%s", rest + 1 + strspn(rest + 1, QC_BLANKS));
	if (!cut_number(text, &value[1]) || !cut_number(text, &value[0]))
		return false;
	reading = qc_scan_open(scan, QC_TEXT_VMSTAT, "");
	if (*line == 'c' && number >= reading->cpus && number < QC_MAX_CPUS)
		reading->cpus = number + 1;
	/* A shared interrupt has several names, or a plus sign. */
	text[strcspn(text, strchr(text, ':') ? "+" : "+ ")] = '\0';
	snprintf(name, sizeof(name), "%u %.40s", (unsigned int)number, text);
	if (*line == 'i' && qc_irq_name(&irq, text))
		qc_scan_put(scan, name, value, 2);
	return true;
}
