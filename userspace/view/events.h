/* SPDX-License-Identifier: GPL-2.0 */
/* Events per packet. qc_view_rows() calls these, and a row's JSON has them. */
#ifndef QC_VIEW_EVENTS_H
#define QC_VIEW_EVENTS_H

#include <stdio.h>

#include "record/row.h"

/*
 * A table with a line for each of @count @rows that has events, and for each of
 * its queues, then what the counts cover and why any is missing. Prints nothing
 * if no row has events.
 */
int qc_view_events(FILE *out, const struct qc_row *rows, unsigned int count, struct qc_error *err);

/* One figure as a table has it: "-", or a number, after "~" if it is scaled. */
const char *qc_event_text(char text[QC_NAME_SIZE], struct qc_event_figure figure);

/* The IPC's column, which is known by this address: a file may hold an event of its name. */
extern const char *const qc_ipc_column;

/* The figure in @column, which is an event's name or qc_ipc_column. */
struct qc_event_figure qc_event_cell(const struct qc_events *events, const char *column, int queue);

#endif /* QC_VIEW_EVENTS_H */
