// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/record/history.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

struct qc_history_entry {
	STAILQ_ENTRY(qc_history_entry) link;
	u64 clock_ns;
	char *text;
	size_t size;
};

void qc_history_init(struct qc_history *history, u64 span_ns, size_t limit)
{
	*history = (struct qc_history){ .span_ns = span_ns, .limit = limit };
	STAILQ_INIT(&history->entries);
}

static void drop_oldest(struct qc_history *history)
{
	struct qc_history_entry *oldest = STAILQ_FIRST(&history->entries);

	STAILQ_REMOVE_HEAD(&history->entries, link);
	history->bytes -= oldest->size;
	free(oldest->text);
	free(oldest);
}

static void trim(struct qc_history *history, u64 now)
{
	struct qc_history_entry *second;

	while ((second = STAILQ_NEXT(STAILQ_FIRST(&history->entries), link))) {
		bool needed = now - second->clock_ns < history->span_ns;

		if (needed && history->bytes <= history->limit)
			return;
		history->squeezed |= needed;
		drop_oldest(history);
	}
}

static int write_entry(struct qc_history_entry *entry, const struct qc_snapshot *snapshot,
		       struct qc_error *err)
{
	FILE *memory = open_memstream(&entry->text, &entry->size);
	int ret;

	if (!memory)
		return qc_no_memory(err);
	ret = qc_recording_write(memory, snapshot, err);
	return fclose(memory) || !entry->text ? qc_no_memory(err) : ret;
}

int qc_history_add(struct qc_history *history, const struct qc_snapshot *snapshot,
		   struct qc_error *err)
{
	struct qc_history_entry *entry = calloc(1, sizeof(*entry));

	if (!entry)
		return qc_no_memory(err);
	if (write_entry(entry, snapshot, err)) {
		free(entry->text);
		free(entry);
		return -1;
	}
	entry->clock_ns = snapshot->clock_ns;
	history->bytes += entry->size;
	STAILQ_INSERT_TAIL(&history->entries, entry, link);
	trim(history, snapshot->clock_ns);
	return 0;
}

int qc_history_take(struct qc_history *history, struct qc_snapshot *snapshot,
		    const struct qc_snapshot *like, struct qc_error *err)
{
	struct qc_history_entry *oldest = STAILQ_FIRST(&history->entries);
	struct qc_header header = { .machine = like->machine, .tsc_khz = like->tsc_khz };
	json_t *json;
	int ret;

	if (!oldest)
		return 0;
	json = qc_json_parse(oldest->text, oldest->size, NULL);
	if (!json)
		return qc_no_memory(err);
	ret = qc_recording_read(snapshot, &header, json, "the history", err);
	json_decref(json);
	drop_oldest(history);
	return ret ?: 1;
}

void qc_history_free(struct qc_history *history)
{
	while (!STAILQ_EMPTY(&history->entries))
		drop_oldest(history);
}
