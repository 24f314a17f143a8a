// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "base/clock.h"
#include "cli/command.h"
#include "cmd/record/on_drop.h"
#include "record/ledger/drops.h"
#include "record/ledger/losses.h"

int on_drop_start(struct on_drop *trigger, const struct qc_snapshot *first, struct qc_error *err)
{
	const char *unseen = qc_drops_unseen(&first->ledger);

	if (unseen)
		say("some losses will not be noticed: %s", unseen);
	return qc_history_add(&trigger->history, first, err);
}

/*
 * The history starts with the snapshot that was written last, if it reaches
 * back that far. The stretch then simply goes on.
 */
static int write_history(struct on_drop *trigger, struct output *output,
			 const struct qc_snapshot *like, struct qc_error *err)
{
	struct qc_snapshot before = {}, snapshot;
	bool has_before = false;
	int ret;

	while ((ret = qc_history_take(&trigger->history, &snapshot, like, err)) > 0) {
		if (snapshot.clock_ns != trigger->written_ns)
			ret = output_write(output, has_before ? &before : NULL, &snapshot, err);
		qc_snapshot_move(&before, &snapshot);
		has_before = true;
		if (ret < 0)
			break;
	}
	qc_snapshot_free(&before);
	return ret;
}

static int remember(struct on_drop *trigger, const struct qc_snapshot *snapshot,
		    struct qc_error *err)
{
	bool was_squeezed = trigger->history.squeezed;

	if (qc_history_add(&trigger->history, snapshot, err))
		return -1;
	if (trigger->history.squeezed && !was_squeezed)
		say("the history is at its limit of %d MiB, and is shorter than --before; a longer --interval would make it fit",
		    HISTORY_MIB);
	return 0;
}

static void announce(u64 lost, const struct qc_snapshot *snapshot)
{
	time_t when = (time_t)(snapshot->time_ns / QC_SEC);
	char text[32];
	struct tm tm;

	strftime(text, sizeof(text), "%F %T", localtime_r(&when, &tm));
	say("%s: %" PRIu64 " packet%s lost; saving", text, lost, lost == 1 ? "" : "s");
}

int on_drop_step(struct on_drop *trigger, struct output *output, const struct qc_snapshot *first,
		 const struct qc_snapshot *last, struct qc_error *err)
{
	bool saving = first->clock_ns < trigger->until;
	struct qc_losses losses;

	if (qc_losses_between(&losses, first, last, err))
		return -1;
	if (losses.total.n >= trigger->least) {
		if (!saving) {
			announce(losses.total.n, last);
			if (write_history(trigger, output, last, err))
				return -1;
		}
		trigger->until = last->clock_ns + trigger->after_ns;
		saving = true;
	}
	if (saving) {
		if (output_write(output, first, last, err))
			return -1;
		trigger->written_ns = last->clock_ns;
	}
	return last->clock_ns < trigger->until ? 0 : remember(trigger, last, err);
}
