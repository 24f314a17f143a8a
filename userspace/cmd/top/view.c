// SPDX-License-Identifier: GPL-2.0
/* top's pages and keys. */
#include <stdlib.h>

#include "cmd/top/view.h"
#include "out/screen.h"
#include "view/ledger.h"

#define HEADER_LINES 3
#define NOTE_LINES 2
#define KEY_ESCAPE 27

static const char *const help[] = {
	"< > or left, right  choose the column to sort by; r reverses",
	"up, down, PgUp, PgDn  scroll",
	"i  list idle queues        l  the whole ledger",
	"e  events or stages        p  pause",
	"",
	"cycles  TSC ticks that a packet costs; rx, stack and handler are its stages",
	"batch   packets per poll",
	"load    share of the time in polls that had packets; for all, the busiest CPU's",
	"busy    share of the time that the queue's CPU did anything",
	"drops   packets for which the NIC or the ring had no room",
	"limit   the rate at which the CPU would be full, if all queues grew alike",
	"-       not measured, which is not 0      >=  at least      ~  scaled",
	"",
};

static int smaller(int a, int b)
{
	return a < b ? a : b;
}

void qc_top_scroll(struct qc_top *top, int count, int room)
{
	top->page_size = room;
	top->scroll = smaller(top->scroll, count - room);
	if (top->scroll < 0)
		top->scroll = 0;
}

static void draw_header(const struct qc_live *live)
{
	char clock[QC_SHORT_SIZE], left[QC_SENTENCE_SIZE], right[QC_NAME_SIZE];
	const struct qc_row *row = &live->row;
	int length;

	length = snprintf(left, sizeof(left), "%s (%s)", row->port.name, row->port.driver);
	qc_screen_put(0, 0, QC_STRONG, "%s", left);
	qc_screen_put(0, length, QC_PLAIN, "  source: %s%s%s", qc_source_names[row->source],
		      row->handler[0] ? "  handler: " : "", row->handler);
	qc_live_clock(clock, live);
	length = snprintf(right, sizeof(right), "  %s%s  %s",
			  qc_environment_names[row->machine.environment],
			  row->machine.exact ? ", exact" : "", clock);
	qc_screen_put(0, qc_screen_width() - length, QC_PLAIN, "%s", right);

	qc_live_headroom(left, live);
	qc_screen_put(1, 0, row->saturated || row->absent ? QC_ALARM : QC_PLAIN, "%s", left);
	qc_live_cpus(left, live);
	if (!row->absent)
		qc_screen_put(2, 0, QC_PLAIN, "%s", left);
}

static void draw_entry(const struct qc_ledger_entry *entry, bool first, int y)
{
	char now[QC_NAME_SIZE], sum[QC_NAME_SIZE];
	enum qc_style style = first ? QC_STRONG : QC_PLAIN;

	if (!entry->loss)
		style = QC_FAINT;
	qc_screen_put(y, 0, style, "%-13s %10s %12s  %s", entry->place, "",
		      qc_ledger_count(sum, entry->total, entry->at_least), entry->what);
	qc_screen_put(y, 14, entry->loss && entry->step.n ? QC_ALARM : style, "%10s",
		      qc_ledger_count(now, entry->step, entry->at_least));
}

/* A heading, and then @count entries from @first on. */
static void draw_ledger(const struct qc_ledger_entries *entries, int first, int count, int y)
{
	int i, hidden = (int)entries->count - count;

	qc_screen_bar(y, QC_HEADING);
	qc_screen_put(y, 0, QC_HEADING, "%-13s %10s %12s  %s", "lost at", "now", "since start",
		      "what");
	if (hidden)
		qc_screen_put(y, qc_screen_width() - 12, QC_HEADING, "%6d more", hidden);
	for (i = 0; i < count; i++)
		draw_entry(&entries->entry[first + i], !(first + i), ++y);
}

/* When not all fit, what is being lost now matters most. The sum stays first. */
static void put_current_first(struct qc_ledger_entries *entries)
{
	struct qc_ledger_entry *entry = entries->entry, moved;
	unsigned int i, next = 1;

	for (i = 1; i < entries->count; i++) {
		if (!entry[i].loss || !entry[i].step.n)
			continue;
		moved = entry[i];
		memmove(entry + next + 1, entry + next, (i - next) * sizeof(*entry));
		entry[next++] = moved;
	}
}

static void gather_notes(struct qc_remarks *notes, const struct qc_live *live)
{
	const struct qc_machine *machine = &live->row.machine;
	const struct qc_events *events = &live->row.events;
	unsigned int i;

	for (i = 0; i < events->count; i++)
		if (events->event[i].state != QC_EVENT_COUNTED)
			qc_remark(notes, "%s not measured: %s", events->event[i].name,
				  qc_why(events->event[i].why));
	if (machine->environment != QC_ENV_EMULATED && !machine->tsc_invariant)
		qc_remark(notes, "the TSC is not invariant, so a cycle's length may vary");
	qc_live_notes(notes, live);
	qc_ledger_notes(notes, &live->ledger);
}

static void draw_queues(struct qc_top *top, const struct qc_live *live,
			struct qc_ledger_entries *entries, const struct qc_remarks *notes, int room)
{
	int lines = smaller((int)notes->count, smaller(NOTE_LINES, room / 8));
	int losses = smaller((int)entries->count, room / 4);
	int i, y = HEADER_LINES;

	room -= lines + 1;
	y += qc_top_table(top, live, y, room - losses);
	losses = smaller((int)entries->count, HEADER_LINES + room - y);
	if (losses < (int)entries->count)
		put_current_first(entries);
	if (losses > 0)
		draw_ledger(entries, 0, losses, y);
	for (i = 0; i < lines; i++)
		qc_screen_put(qc_screen_height() - 1 - lines + i, 0, QC_FAINT, "%s",
			      notes->text[i]);
}

/* Draws what is on the screen of a wrapped @text, and returns the next line. */
static int draw_paragraph(const char *text, int line, int room)
{
	int width = qc_screen_width() - 2, indent = 0;

	do {
		int length = (int)strlen(text);
		const char *space;

		if (length > width + 2 - indent && width > 0) {
			space = memrchr(text, ' ', width);
			length = space && space > text ? (int)(space - text) : width;
		}
		if (line >= 0 && line < room)
			qc_screen_put(HEADER_LINES + line, indent, QC_PLAIN, "%.*s", length, text);
		text += length + strspn(text + length, " ");
		indent = 2;
		line++;
	} while (*text);
	return line;
}

/* With no @room, it only counts the lines. */
static int draw_help(const struct qc_live *live, const struct qc_remarks *notes, int line, int room)
{
	char source[QC_SENTENCE_SIZE];
	unsigned int i;

	line = draw_paragraph("", line, room);
	for (i = 0; i < QC_ARRAY_SIZE(help); i++)
		line = draw_paragraph(help[i], line, room);
	snprintf(source, sizeof(source), "source: %s", live->source);
	line = draw_paragraph(source, line, room);
	for (i = 0; i < notes->count; i++)
		line = draw_paragraph(notes->text[i], line, room);
	return line;
}

static int draw_page(struct qc_top *top, const struct qc_live *live, const struct qc_remarks *notes)
{
	int room = qc_screen_height() - HEADER_LINES - 1;
	struct qc_ledger_entries entries;

	if (qc_ledger_entries(&entries, &live->ledger, &live->total, top->page == QC_PAGE_LEDGER))
		return -1;
	if (top->page == QC_PAGE_QUEUES) {
		draw_queues(top, live, &entries, notes, room);
	} else if (top->page == QC_PAGE_HELP) {
		qc_top_scroll(top, draw_help(live, notes, 0, 0), room);
		draw_help(live, notes, -top->scroll, room);
	} else if (room > 0) {
		room = smaller(room - 1, (int)entries.count);
		qc_top_scroll(top, (int)entries.count, room);
		draw_ledger(&entries, top->scroll, room, HEADER_LINES);
	}
	free(entries.entry);
	return 0;
}

int qc_top_draw(struct qc_top *top, const struct qc_live *live, struct qc_error *err)
{
	int bottom = qc_screen_height() - 1;
	struct qc_remarks notes = {};

	qc_screen_begin();
	if (live->steps) {
		gather_notes(&notes, live);
		draw_header(live);
		if (draw_page(top, live, &notes))
			return qc_no_memory(err);
	} else {
		qc_screen_put(0, 0, QC_PLAIN, "Measuring. Source: %s", live->source);
	}
	qc_screen_bar(bottom, QC_HEADING);
	qc_screen_put(bottom, 0, QC_HEADING,
		      "q quit  < > sort  i idle  l ledger  p %s  ? help, notes (%u)%s",
		      top->paused ? "go on" : "pause", notes.count, top->paused ? "  PAUSED" : "");
	qc_screen_end();
	return 0;
}

static void move_sort(struct qc_top *top, int by)
{
	int next = top->order.by;

	do {
		next += by;
		if (next < QC_BY_QUEUE)
			next = QC_NR_LIVE_FIGURES - 1;
		if (next == QC_NR_LIVE_FIGURES)
			next = QC_BY_QUEUE;
	} while (next != QC_BY_QUEUE && !(top->shown & 1U << next));
	top->order.by = next;
	top->scroll = 0;
}

static void turn_to(struct qc_top *top, enum qc_top_page page)
{
	top->page = top->page == page ? QC_PAGE_QUEUES : page;
	top->scroll = 0;
}

bool qc_top_key(struct qc_top *top, int key)
{
	if (key == '<' || key == QC_KEY_LEFT)
		move_sort(top, -1);
	else if (key == '>' || key == QC_KEY_RIGHT)
		move_sort(top, 1);
	else if (key == 'l')
		turn_to(top, QC_PAGE_LEDGER);
	else if (key == '?' || key == 'h')
		turn_to(top, QC_PAGE_HELP);
	else if (key == KEY_ESCAPE)
		turn_to(top, QC_PAGE_QUEUES);
	else if (key == QC_KEY_HOME)
		top->scroll = 0;
	top->scroll += (key == QC_KEY_DOWN) - (key == QC_KEY_UP);
	top->scroll += top->page_size * ((key == QC_KEY_PAGE_DOWN) - (key == QC_KEY_PAGE_UP));
	top->order.reverse ^= key == 'r';
	top->order.idle ^= key == 'i';
	top->no_events ^= key == 'e';
	top->paused ^= key == 'p' || key == ' ';
	return key != 'q' && key != QC_KEY_END_OF_INPUT;
}
