// SPDX-License-Identifier: GPL-2.0
#include "compare.h"
#include "handlers.h"
#include "record/files/state.h"
#include "source/hooks/watch.h"

static bool adopt(struct qc_handler_spec *handler, const char *name)
{
	struct qc_handler_spec spec;

	if (!qc_handler_lookup(name, &spec) || !handler_is_built_in(spec.id))
		return false;
	*handler = spec;
	return true;
}

static bool adopt_live(struct qc_handler_spec *handler)
{
	const struct qc_source_options hooks = { .source = "hooks" };
	struct qc_rows unused = {};
	struct qc_watch watch;
	bool found = false;

	qc_watch_begin(&watch, &hooks);
	for (unsigned int i = 0; i < watch.count && !found; i++)
		found = adopt(handler, watch.port[i].first.handler.name);
	qc_watch_end(&watch, &unused);
	qc_rows_free(&unused);
	return found;
}

static void adopt_saved(struct qc_handler_spec *handler)
{
	struct qc_rows rows = {};
	u64 newest = 0;

	/* No row has this handler, so each path gives its newest. */
	qc_state_complete(&rows, "");
	for (unsigned int i = 0; i < rows.count; i++) {
		const struct qc_row *row = &rows.row[i];

		if (row->path != QC_PATH_DPDK && !row->absent && row->time_ns >= newest &&
		    adopt(handler, row->handler))
			newest = row->time_ns;
	}
	qc_rows_free(&rows);
}

void compare_adopt_handler(struct qc_handler_spec *handler)
{
	if (!adopt_live(handler))
		adopt_saved(handler);
}
