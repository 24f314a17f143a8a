/* SPDX-License-Identifier: GPL-2.0 */
/* The terminal, through ncurses. */
#ifndef QC_OUT_SCREEN_H
#define QC_OUT_SCREEN_H

#include "base/text.h"

enum qc_style {
	QC_PLAIN,
	QC_STRONG,
	QC_FAINT,
	QC_HEADING,
	QC_CHOSEN, /* a heading that stands out */
	QC_GOOD,
	QC_WARNING,
	QC_ALARM,
	QC_NR_STYLES,
};

/* Any other key is its character. */
enum qc_key {
	QC_KEY_NONE = -1, /* the deadline, a signal or a new size */
	QC_KEY_END_OF_INPUT = -2,
	QC_KEY_UP = -3,
	QC_KEY_DOWN = -4,
	QC_KEY_LEFT = -5,
	QC_KEY_RIGHT = -6,
	QC_KEY_PAGE_UP = -7,
	QC_KEY_PAGE_DOWN = -8,
	QC_KEY_HOME = -9,
};

/* False if standard output is no terminal that can do it. */
bool qc_screen_open(void);
void qc_screen_close(void);

int qc_screen_width(void);
int qc_screen_height(void);
bool qc_screen_has_unicode(void);

void qc_screen_begin(void);

/* For figures and labels. What does not fit is cut off, with a '+'. */
qc_printf(4, 5) void qc_screen_put(int y, int x, enum qc_style style, const char *format, ...);

/**
 * struct qc_screen_area - lines that are filled from the top down
 * @y: the next one; to scroll, start it above @top
 * @top: the first that is drawn
 * @bottom: the first that is not. With 0, lines are only counted
 */
struct qc_screen_area {
	int y;
	int top;
	int bottom;
};

static inline bool qc_screen_shows(const struct qc_screen_area *area)
{
	return area->y >= area->top && area->y < area->bottom;
}

/* For prose, which starts at column @x and is wrapped with a hanging indent. */
void qc_screen_wrap(struct qc_screen_area *area, int x, enum qc_style style, const char *text);

/* Gives the whole of a line a style's background. */
void qc_screen_bar(int y, enum qc_style style);
void qc_screen_end(void);

/* Waits until @deadline at most. qc_catch_signals() comes first. */
int qc_screen_key(u64 deadline);

#endif /* QC_OUT_SCREEN_H */
