// SPDX-License-Identifier: GPL-2.0
/* What top's keys do. */
#include "cmd/top/view.h"
#include "out/screen.h"

#define KEY_ESCAPE 27

void qc_top_scroll(struct qc_top *top, int count, int room)
{
	top->page_size = room;
	/* In a lull no queue is listed, and the user keeps their place. */
	if (count && top->scroll > count - room)
		top->scroll = count - room;
	if (top->scroll < 0)
		top->scroll = 0;
}

static void move_sort(struct qc_top *top, int by)
{
	int next = top->order.by;

	do {
		next += by;
		if (next < QC_BY_QUEUE)
			next = QC_NR_FIGURES - 1;
		if (next == QC_NR_FIGURES)
			next = QC_BY_QUEUE;
	} while (next != QC_BY_QUEUE && !(top->shown & QC_FIG_BIT(next)));
	top->order.by = next;
	top->scroll = 0;
}

static void toggle_page(struct qc_top *top, enum qc_top_page page)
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
		toggle_page(top, QC_PAGE_LEDGER);
	else if (key == 'n')
		toggle_page(top, QC_PAGE_NOTES);
	else if (key == '?' || key == 'h')
		toggle_page(top, QC_PAGE_HELP);
	else if (key == KEY_ESCAPE)
		toggle_page(top, QC_PAGE_QUEUES);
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
