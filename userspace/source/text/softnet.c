// SPDX-License-Identifier: GPL-2.0
/*
 * /proc/net/softnet_stat. Its rows have no labels, and before Linux 5.10 no CPU
 * numbers, so they are gathered first and told apart afterwards.
 */
#include "source/text/scanner.h"

#define HEX_DIGITS QC_DIGITS "abcdefABCDEF"
#define RPS_COLUMN 9
#define CPU_COLUMN 12
#define ZERO_COLUMNS_FROM 3
#define ZERO_COLUMNS_TO 8

/* Returns how many columns the line has. The last may be cut, and is left out. */
static unsigned int read_columns(const char *line, u64 *column)
{
	char word[QC_NAME_SIZE];
	unsigned int count = 0;

	/* A line's or a CPU's number may have been put in front. */
	if (strcspn(line, QC_BLANKS) < 8)
		qc_next_word(&line, word);
	while (count < QC_SOFTNET_WIDTH && qc_next_word(&line, word) &&
	       strspn(word, HEX_DIGITS) == 8 && qc_parse_u64(word, 16, &column[count]))
		count++;
	return count;
}

static bool continues(const struct qc_softnet_block *block, const u64 *column, unsigned int count)
{
	const struct qc_softnet_row *row = &block->row[block->count - 1];
	unsigned int most = block->count > 1 ? row[-1].width : QC_SOFTNET_WIDTH;

	if (row->width + count > most)
		return false;
	return count < row->first_line ||
	       (row->width > ZERO_COLUMNS_FROM && row->width < ZERO_COLUMNS_TO && !column[0]);
}

bool qc_read_softnet(struct qc_scanner *scan, const char *line)
{
	struct qc_softnet_block *block = &scan->softnet;
	u64 column[QC_SOFTNET_WIDTH];
	unsigned int count = read_columns(line, column);
	struct qc_softnet_row *row;

	if (count && block->count && continues(block, column, count)) {
		row = &block->row[block->count - 1];
		memcpy(row->column + row->width, column, count * sizeof(u64));
		row->width += count;
		return true;
	}
	/* A dump of memory is in such columns too, but has no run of zeros there. */
	if (count < 3 || (!scan->context.softnet && !block->count &&
			  (count < 6 || column[3] || column[4] || column[5])))
		return false;
	if (block->count == 1)
		block->spaced = scan->spaced;
	if (block->count == QC_MAX_CPUS || (block->count && scan->spaced && !block->spaced))
		qc_end_softnet(scan);
	qc_end_cpu_row(scan);
	row = &block->row[block->count++];
	*row = (struct qc_softnet_row){ .width = count,
					.first_line = count,
					.before = scan->before };
	memcpy(row->column, column, count * sizeof(u64));
	return true;
}

static bool has_period(const struct qc_softnet_block *block, unsigned int period)
{
	unsigned int i;

	for (i = period; i < block->count; i++) {
		const u64 *now = block->row[i].column;
		const u64 *then = block->row[i - period].column;

		if ((u32)(now[0] - then[0]) > then[0] / 4 + 100000 ||
		    (u32)(now[1] - then[1]) > INT32_MAX || (u32)(now[2] - then[2]) > INT32_MAX)
			return false;
	}
	return true;
}

/* With a sleep in the command, the rows may be several readings in a run. */
static unsigned int rows_per_reading(const struct qc_scanner *scan)
{
	const struct qc_softnet_block *block = &scan->softnet;
	unsigned int readings;

	for (readings = 16; scan->context.period && readings > 1; readings--)
		if (block->count % readings == 0 && (block->count > readings || readings == 2) &&
		    has_period(block, block->count / readings))
			return block->count / readings;
	return block->count;
}

static void put_row(struct qc_scanner *scan, const struct qc_softnet_row *row, u64 cpu)
{
	u64 value[QC_NR_SOFTNET_COLUMNS] = { row->column[0], row->column[1], row->column[2],
					     row->column[RPS_COLUMN] };
	char name[QC_NAME_SIZE];

	if (cpu >= QC_MAX_CPUS)
		return;
	snprintf(name, sizeof(name), "%u", (unsigned int)cpu);
	scan->before = row->before;
	qc_scan_put(scan, name, value, QC_NR_SOFTNET_COLUMNS);
}

void qc_end_softnet(struct qc_scanner *scan)
{
	struct qc_softnet_block *block = &scan->softnet;
	bool before = scan->before, numbered;
	u64 next[2] = {};
	unsigned int i, period;

	if (!block->count)
		return;
	numbered = block->row[0].width > CPU_COLUMN;
	period = numbered ? block->count : rows_per_reading(scan);
	qc_scan_close(scan);
	qc_scan_open(scan, QC_TEXT_SOFTNET, "")->cpus_guessed = !numbered;
	for (i = 0; i < block->count; i++) {
		const struct qc_softnet_row *row = &block->row[i];
		u64 *cpu = &next[row->before];

		if (numbered && row->width > CPU_COLUMN)
			*cpu = row->column[CPU_COLUMN];
		else if (!numbered)
			*cpu %= period;
		put_row(scan, row, (*cpu)++);
	}
	qc_scan_close(scan);
	scan->before = before;
	block->count = 0;
}
