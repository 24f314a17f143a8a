// SPDX-License-Identifier: GPL-2.0
#include "ring_merge.h"

/* How long a producer's mark may take to be seen after it has read the clock. */
#define SLACK_NS 10000

static const struct qc_record *next_record(const struct qc_cursor *cursor)
{
	return (const struct qc_record *)(cursor->data + cursor->at);
}

/* Pairs with qc_ring_publish(). */
static void see_head(struct qc_cursor *cursor)
{
	cursor->head = __atomic_load_n(&cursor->control->head, __ATOMIC_ACQUIRE);
}

/* The release lets the producer overwrite the record only after @take. */
static __always_inline int take_next(struct qc_cursor *cursor, qc_record_fn *take, void *user)
{
	const struct qc_record *record = next_record(cursor);
	int stop = take(record, user);

	cursor->tail += record->size;
	cursor->at += record->size;
	if (cursor->at >= cursor->size)
		cursor->at -= cursor->size;
	__atomic_store_n(&cursor->control->tail, cursor->tail, __ATOMIC_RELEASE);
	return stop;
}

long qc_cursor_drain(struct qc_cursor *cursor, qc_record_fn *take, void *user)
{
	long count = 0;

	see_head(cursor);
	while (cursor->tail != cursor->head) {
		count++;
		if (take_next(cursor, take, user))
			break;
	}
	return count;
}

/**
 * struct horizon - which records can be given out
 * @safe_ns: no record that is not yet in sight can be earlier
 * @future_ns: one that is later was timestamped before the clock was set back
 */
struct horizon {
	u64 safe_ns;
	u64 future_ns;
};

/* A ring with nothing pending will timestamp its next record after we looked. */
static struct horizon look(struct qc_merge *merge, bool stopped)
{
	u64 safe = qc_sub(merge->now(merge->clock), SLACK_NS);
	unsigned int i;

	for (i = 0; i < merge->count; i++) {
		struct qc_cursor *cursor = &merge->cursor[i];
		u64 pending = __atomic_load_n(&cursor->control->pending, __ATOMIC_ACQUIRE);

		if (pending && pending < safe)
			safe = pending;
		see_head(cursor);
	}
	return (struct horizon){ stopped ? UINT64_MAX : safe, merge->now(merge->clock) + SLACK_NS };
}

static __always_inline bool is_ready(struct qc_cursor *cursor, struct horizon horizon)
{
	u64 time;

	if (cursor->tail == cursor->head)
		return false;
	time = next_record(cursor)->time_ns;
	cursor->next_ns = time > horizon.future_ns ? 0 : time;
	return cursor->next_ns <= horizon.safe_ns;
}

static __always_inline void sift_down(struct qc_cursor **heap, unsigned int count, unsigned int at)
{
	struct qc_cursor *sinking = heap[at];
	unsigned int child;

	while ((child = 2 * at + 1) < count) {
		if (child + 1 < count && heap[child + 1]->next_ns < heap[child]->next_ns)
			child++;
		if (sinking->next_ns <= heap[child]->next_ns)
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = sinking;
}

long qc_merge_drain(struct qc_merge *merge, bool stopped, qc_record_fn *take, void *user)
{
	struct horizon horizon = look(merge, stopped);
	struct qc_cursor **heap = merge->heap;
	unsigned int ready = 0, i;
	long count = 0;

	for (i = 0; i < merge->count; i++)
		if (is_ready(&merge->cursor[i], horizon))
			heap[ready++] = &merge->cursor[i];
	for (i = ready / 2; i--;)
		sift_down(heap, ready, i);

	while (ready) {
		count++;
		if (take_next(heap[0], take, user))
			break;
		if (!is_ready(heap[0], horizon))
			heap[0] = heap[--ready];
		if (ready > 1)
			sift_down(heap, ready, 0);
	}
	return count;
}
