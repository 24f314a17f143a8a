// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "base/clock.h"
#include "base/file.h"
#include "cmd/profile/waits_view.h"
#include "view/notes.h"

#define MAX_TICK_NOTES 3

static double milliseconds(u64 ns)
{
	return (double)ns / QC_MSEC;
}

/* A parent's wait for its children would count their time twice. */
void qc_waits_heading(FILE *out, const struct qc_waits *waits)
{
	const char *shares = "";
	unsigned int kind;
	u64 all = 0;

	for (kind = 0; kind < QC_NR_WAIT_KINDS; kind++)
		if (kind != QC_WAIT_CHILD)
			all += qc_waits_of_kind(waits, kind);
	for (kind = 0; kind < QC_NR_WAIT_KINDS; kind++) {
		double percent = qc_percent_of(qc_waits_of_kind(waits, kind), all);

		if (kind != QC_WAIT_CHILD && (percent >= 0.05 || !kind))
			shares = qc_intern("%s%s %s %.1f%%", shares, kind ? "," : "",
					   qc_wait_kind_names[kind], percent);
	}
	qc_paragraph(out, "Command: %s", waits->run.command);
	qc_paragraph(out, "Its threads' time, over %.2f s:%s.", qc_seconds(waits->run.duration_ns),
		     shares);
}

static const char *where(const struct qc_wait_place *place, const char *between)
{
	if (*place->call && *place->function)
		return qc_intern("%s%s%s", place->call, between, place->function);
	return *place->call ? place->call : place->function;
}

static void put_place(struct qc_table *table, const struct qc_wait_place *place)
{
	qc_table_line(table);
	qc_table_cell(table, "%s", place->thread);
	qc_table_cell(table, "%s%s", qc_wait_kind_names[place->kind], place->at_tick ? " *" : "");
	qc_table_cell(table, "%s", where(place, ": "));
	qc_table_cell(table, "%s", place->ended_by);
	qc_table_cell(table, "%.1f", place->percent.x);
	qc_table_cell(table, "%" PRIu64, place->count);
	qc_table_cell(table, "%.1f", milliseconds(place->total_ns));
	qc_table_cell(table, "%.3f", milliseconds(place->median_ns));
	qc_table_cell(table, "%.3f", milliseconds(place->max_ns));
}

void qc_waits_list(struct qc_table *table, const struct qc_waits *waits, unsigned int top)
{
	static const char *const headings[] = {
		"thread", "state", "where", "woken by", "%", "times", "sum ms", "p50 ms", "max ms",
	};
	unsigned int i;

	table->left = 4;
	qc_table_line(table);
	for (i = 0; i < QC_ARRAY_SIZE(headings); i++)
		qc_table_cell(table, "%s", headings[i]);
	for (i = 0; i < waits->count && i < top; i++)
		put_place(table, &waits->place[i]);
	if (waits->count <= top)
		return;
	qc_table_line(table);
	qc_table_cell(table, "(%u more)", waits->count - top);
}

static const char *advice(const struct qc_wait_place *place)
{
	if (!strcmp(place->ended_by, QC_BY_TICK))
		return "The tick itself ends them: the kernel rounds this timeout up to whole ticks, however short it is.";
	if (!strcmp(place->ended_by, QC_BY_HRTIMER))
		return "A precise timer ends them, so look for a sleep or a timeout of that length.";
	if (place->kind == QC_WAIT_RUN_QUEUE)
		return "Another thread keeps the CPU until a tick; give this one its own CPU, or a higher priority.";
	return "What wakes it may itself be waiting for a tick.";
}

static void note_tick(FILE *out, const struct qc_waits *waits, const struct qc_wait_place *place)
{
	qc_paragraph(out,
		     "* %s waits at the timer tick of %g ms: %" PRIu64 " of %" PRIu64
		     " %s waits%s%s. %s",
		     place->thread, milliseconds(waits->tick_ns), place->tick_count, place->count,
		     qc_wait_kind_names[place->kind], *where(place, "") ? " in " : "",
		     where(place, ", at "), advice(place));
}

void qc_waits_notes(FILE *out, const struct qc_waits *waits)
{
	unsigned int i, clusters = 0;

	for (i = 0; i < waits->count && clusters < MAX_TICK_NOTES; i++)
		if (waits->place[i].at_tick) {
			note_tick(out, waits, &waits->place[i]);
			clusters++;
		}
	if (!clusters)
		qc_paragraph(out, "No waits cluster at the timer tick of %g ms.",
			     milliseconds(waits->tick_ns));
	qc_paragraph(out, "%% is of the time of the threads of that name.");
	for (i = 0; i < QC_PROFILE_NOTES && waits->run.note[i]; i++)
		qc_paragraph(out, "%s", waits->run.note[i]);
}

int qc_view_waits(FILE *out, const struct qc_waits *waits, unsigned int top, struct qc_error *err)
{
	struct qc_table table = {};

	qc_waits_heading(out, waits);
	qc_waits_list(&table, waits, top);
	if (qc_table_print(&table, out, err))
		return -1;
	fputc('\n', out);
	qc_waits_notes(out, waits);
	qc_note_machine(out, "Environment: ", &waits->run.machine);
	return qc_flush(out, err);
}
