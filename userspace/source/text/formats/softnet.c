// SPDX-License-Identifier: GPL-2.0
/*
 * /proc/net/softnet_stat. Its rows have no labels, and before Linux 5.10 no CPU
 * numbers, so they are gathered first and told apart afterwards.
 */
#include <stdlib.h>

#include "source/text/format.h"

#define HEX_DIGITS QC_DIGITS "abcdefABCDEF"
#define MAX_COLUMNS 15
#define RPS_COLUMN 9
#define CPU_COLUMN 12
#define ZERO_COLUMNS_FROM 3
#define ZERO_COLUMNS_TO 8

/* What is kept, under the CPU's number. */
enum {
	PROCESSED,
	DROPPED,
	SQUEEZED,
	RPS,
	NR_VALUES,
};

static const char *const value_names[NR_VALUES + 1] = { "processed", "dropped", "time_squeeze",
							"received_rps" };

struct row {
	u64 column[MAX_COLUMNS];
	unsigned int width;
	unsigned int first_line; /* the columns in it */
	bool before;
};

/* The rows since the last other line. */
struct block {
	unsigned int count;
	bool spaced; /* there are blank lines between them */
	bool announced; /* the last command reads softnet_stat */
	struct row row[QC_MAX_CPUS];
};

static int fill_softnet(struct qc_pasted *pasted, const struct qc_text_series *series)
{
	const struct qc_text_counter *row;
	u64 dropped = 0;

	pasted->spread.of = "packets in softnet_stat";
	pasted->spread.cpu_guessed = series->cpus_guessed;
	qc_for_each_counter(row, series) {
		const u64 *value = qc_text_counter_values(row, !pasted->totals);
		unsigned int cpu = strtoul(row->name, NULL, 10);
		struct qc_value *fact;

		if (!value)
			continue;
		fact = qc_platform_cpu(&pasted->sum.platform, cpu);
		if (!fact)
			return -1;
		fact[QC_CPU_TIME_SQUEEZE] = qc_value(value[SQUEEZED]);
		fact[QC_CPU_RECEIVED_RPS] = qc_value(value[RPS]);
		qc_fill_spread(pasted, cpu, value[PROCESSED]);
		dropped += value[DROPPED];
	}
	pasted->sum.received = qc_value(pasted->spread.total);
	return qc_fill_machine_loss(pasted, QC_AT_BACKLOG, "softnet_dropped", dropped);
}

static const struct qc_text_kind softnet = {
	.name = "/proc/net/softnet_stat",
	.rank = 40,
	.columns = value_names,
	.traffic = true,
	.fill = fill_softnet,
};

static bool has_period(const struct block *block, unsigned int period)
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
static unsigned int rows_per_reading(const struct qc_scanner *scan, const struct block *block)
{
	unsigned int readings;

	for (readings = 16; scan->context.period && readings > 1; readings--)
		if (block->count % readings == 0 && (block->count > readings || readings == 2) &&
		    has_period(block, block->count / readings))
			return block->count / readings;
	return block->count;
}

static void put_row(struct qc_scanner *scan, const struct row *row, u64 cpu)
{
	u64 value[NR_VALUES] = { row->column[0], row->column[1], row->column[2],
				 row->column[RPS_COLUMN] };
	char name[QC_NAME_SIZE];

	if (cpu >= QC_MAX_CPUS)
		return;
	snprintf(name, sizeof(name), "%u", (unsigned int)cpu);
	scan->before = row->before;
	qc_scan_put(scan, name, value, NR_VALUES);
}

static void end_block(struct qc_scanner *scan)
{
	struct block *block = scan->state;
	bool before = scan->before, numbered;
	u64 next[2] = {};
	unsigned int i, period;

	if (!block->count)
		return;
	numbered = block->row[0].width > CPU_COLUMN;
	period = numbered ? block->count : rows_per_reading(scan, block);
	qc_scan_close(scan);
	qc_scan_open(scan, &softnet, "")->cpus_guessed = !numbered;
	for (i = 0; i < block->count; i++) {
		const struct row *row = &block->row[i];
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

/* Returns how many columns the line has. The last may be cut, and is left out. */
static unsigned int read_columns(const char *line, u64 *column)
{
	char word[QC_NAME_SIZE];
	unsigned int count = 0;

	/* A line's or a CPU's number may have been put in front. */
	if (strcspn(line, QC_BLANKS) < 8)
		qc_next_word(&line, word);
	while (count < MAX_COLUMNS && qc_next_word(&line, word) && strspn(word, HEX_DIGITS) == 8 &&
	       qc_parse_u64(word, 16, &column[count]))
		count++;
	return count;
}

static bool continues(const struct block *block, const u64 *column, unsigned int count)
{
	const struct row *row = &block->row[block->count - 1];
	unsigned int most = block->count > 1 ? row[-1].width : MAX_COLUMNS;

	if (row->width + count > most)
		return false;
	return count < row->first_line ||
	       (row->width > ZERO_COLUMNS_FROM && row->width < ZERO_COLUMNS_TO && !column[0]);
}

static bool read_row(struct qc_scanner *scan, struct block *block, const char *line)
{
	u64 column[MAX_COLUMNS];
	unsigned int count = read_columns(line, column);
	struct row *row;

	if (count && block->count && continues(block, column, count)) {
		row = &block->row[block->count - 1];
		memcpy(row->column + row->width, column, count * sizeof(u64));
		row->width += count;
		return true;
	}
	/* A dump of memory is in such columns too, but has no run of zeros there. */
	if (count < 3 || (!block->announced && !block->count &&
			  (count < 6 || column[3] || column[4] || column[5])))
		return false;
	if (block->count == 1)
		block->spaced = scan->spaced;
	if (block->count == QC_MAX_CPUS || (block->count && scan->spaced && !block->spaced))
		end_block(scan);
	row = &block->row[block->count++];
	*row = (struct row){ .width = count, .first_line = count, .before = scan->before };
	memcpy(row->column, column, count * sizeof(u64));
	return true;
}

static bool read_softnet(struct qc_scanner *scan, const char *line)
{
	if (read_row(scan, scan->state, line))
		return true;
	end_block(scan);
	return false;
}

static void note_command(struct qc_scanner *scan)
{
	struct block *block = scan->state;

	block->announced = strstr(scan->lines->text, "softnet");
}

TEXT_FORMAT(softnet) = {
	.name = "/proc/net/softnet_stat",
	.commands = { "softnet_stat" },
	/* It must see every line, to end its block before another reading opens. */
	.priority = 50,
	.state_size = sizeof(struct block),
	.read = read_softnet,
	.end = end_block,
	.command = note_command,
};
