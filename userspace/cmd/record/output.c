// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cli/command.h"
#include "cmd/record/output.h"
#include "out/file.h"
#include "out/table.h"
#include "record/codec.h"
#include "record/state.h"
#include "view/ledger.h"
#include "view/rows.h"

static int open_tape(struct tape *tape, struct qc_error *err)
{
	if (tape->path && open_output(&tape->draft, tape->path, err))
		return -1;
	tape->recording.out = tape->path ? tape->draft.file : stdout;
	return 0;
}

/* A pipe stays open: its reader would take a close for the end. */
int tape_check(struct tape *tape, struct qc_error *err)
{
	if (open_tape(tape, err))
		return -1;
	if (tape->draft.pending) {
		qc_draft_close(&tape->draft);
		tape->recording.out = NULL;
	}
	return 0;
}

static int write_header(struct tape *tape, const struct qc_snapshot *snapshot, struct qc_error *err)
{
	if (!tape->recording.out && open_tape(tape, err))
		return -1;
	return qc_recording_write_header(tape->recording.out, snapshot, err);
}

int tape_write(struct tape *tape, const struct qc_snapshot *before,
	       const struct qc_snapshot *snapshot, struct qc_error *err)
{
	json_t *line;

	if (!tape->snapshots && write_header(tape, snapshot, err))
		return -1;
	line = qc_snapshot_json(snapshot);
	if (tape->windows && !before)
		qc_json_put(line, QC_NEW_WINDOW, json_true());
	if (qc_recording_append(&tape->recording, line, err))
		return -1;
	if (!tape->snapshots++ && tape->path && qc_draft_commit(&tape->draft))
		return qc_cannot(err, "cannot replace '%s': %m; name another file", tape->path);
	return before ? qc_interval_add(&tape->interval, before, snapshot, err) : 0;
}

int tape_close(struct tape *tape, int ret, struct qc_error *err)
{
	qc_recording_free(&tape->recording);
	if (!tape->path || !tape->recording.out || !qc_draft_close(&tape->draft) || ret)
		return ret;
	return qc_cannot(err, "cannot finish '%s': %m; make room, or write it elsewhere",
			 tape->path);
}

/* A row has the NIC's drops, and these are the ones beyond it. */
static int print_later_losses(const struct qc_ledger *ledger, struct qc_error *err)
{
	struct qc_loss_totals totals = qc_ledger_totals(ledger);
	struct qc_ledger_entries entries;
	char count[QC_NAME_SIZE];
	unsigned int i;

	if (totals.lost == totals.unreceived)
		return 0;
	if (qc_ledger_entries(&entries, ledger, ledger, false))
		return qc_no_memory(err);
	putchar('\n');
	for (i = 1; i < entries.count; i++) {
		const struct qc_ledger_entry *entry = &entries.entry[i];

		if (entry->loss && *entry->place)
			qc_paragraph(stdout, "%s: %s lost: %s", entry->place,
				     qc_ledger_count(count, entry->total, entry->at_least),
				     entry->what);
	}
	free(entries.entry);
	return qc_flush(stdout, err);
}

static int show(const struct qc_rows *rows, const struct qc_ledger *ledger, bool json,
		struct qc_error *err)
{
	json_t *table;

	if (json) {
		table = qc_rows_view_json(rows);
		qc_json_put(table, "ledger", qc_ledger_json(ledger));
		return qc_json_write(stdout, table, JSON_INDENT(2), err);
	}
	if (!rows->count)
		return 0;
	return qc_view_rows(stdout, rows, false, err) ?: print_later_losses(ledger, err);
}

int tape_summarise(const struct tape *tape, bool json, struct qc_error *err)
{
	const struct qc_interval *interval = &tape->interval;
	struct qc_rows rows = { .count = interval->steps || interval->skipped_why };
	int ret = 0;

	if (rows.count && qc_row_of_interval(rows.row, interval, err))
		return -1;
	/* The seconds around a loss are no fair sample, so that row is not saved. */
	if (!tape->snapshots)
		say("no loss was seen, so nothing was written");
	else if (tape->windows)
		qc_row_note(rows.row, QC_WINDOWS_NOTE);
	else if (qc_state_save(rows.row, err))
		say("the row is not saved: %s", err->text);
	if (tape->path)
		ret = show(&rows, &interval->sum.ledger, json, err);
	qc_rows_free(&rows);
	return ret;
}
