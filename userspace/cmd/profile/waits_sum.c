// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/profile/waits_sum.h"
#include "record/figures/cost.h"

/* Past this many places, new ones are told apart only by their kind. */
#define MAX_PLACES 4096

/* So that the histogram reaches to half an hour. */
#define HIST_UNIT_NS 32

static int new_place(struct qc_waits_sum *sum, const struct qc_wait_place *like, const char *key)
{
	unsigned int number = sum->waits->count;

	if (!qc_array_reach(sum, hist, nr_hists, number) ||
	    !qc_array_insert(sum->waits, place, count, number, like) ||
	    qc_map_set_text(&sum->numbers, key, (int)number))
		return -1;
	return (int)number;
}

/* -1 for want of memory, and -2 if it is new and there are @most already. */
static int find_place(struct qc_waits_sum *sum, const struct qc_wait_place *like, unsigned int most)
{
	char key[5 * QC_NAME_SIZE];
	int known;

	snprintf(key, sizeof(key), "%d\t%s\t%s\t%s\t%s", like->kind, like->thread, like->function,
		 like->call, like->ended_by);
	known = qc_map_get_text(&sum->numbers, key);
	if (known >= 0)
		return known;
	return sum->waits->count < most ? new_place(sum, like, key) : -2;
}

static int add_chain(struct qc_stacks *stacks, const struct qc_wait_place *place,
		     const struct qc_chain *chain, u64 ns)
{
	u32 frames[QC_WAIT_FRAMES + 2];
	struct qc_stack stack = { .frame = frames,
				  .depth = 2,
				  .cpu = QC_NO_CPU,
				  .samples = 1,
				  .weight = ns };
	char kind[QC_NAME_SIZE];
	unsigned int i;

	snprintf(kind, sizeof(kind), "[%s]", qc_wait_kind_names[place->kind]);
	frames[0] = qc_stacks_symbol(stacks, place->thread, "");
	frames[1] = qc_stacks_symbol(stacks, kind, "");
	for (i = chain ? chain->depth : 0; i--;)
		frames[stack.depth++] = qc_stacks_symbol(stacks, chain->frame[i]->name,
							 chain->frame[i]->module);
	for (i = 0; i < stack.depth; i++)
		if (frames[i] == UINT32_MAX)
			return -1;
	return qc_stacks_add(stacks, &stack);
}

static int add_time(struct qc_waits_sum *sum, const struct qc_wait_place *like,
		    const struct qc_chain *chain, u64 ns)
{
	struct qc_wait_place rest = { .thread = "[others]", .kind = like->kind };
	struct qc_waits *waits = sum->waits;
	struct qc_wait_place *place;
	int number;

	if (!ns)
		return 0;
	number = find_place(sum, like, MAX_PLACES);
	if (number == -2)
		number = find_place(sum, &rest, UINT32_MAX);
	if (number < 0)
		return -1;
	place = &waits->place[number];
	place->count++;
	place->total_ns += ns;
	place->max_ns = ns > place->max_ns ? ns : place->max_ns;
	qc_hist_add(&sum->hist[number], ns / HIST_UNIT_NS, 1);
	if (place->kind != QC_WAIT_RUNNING &&
	    qc_wait_fits_tick(ns, waits->tick_ns, !strcmp(place->ended_by, QC_BY_TICK))) {
		place->tick_count++;
		place->tick_ns += ns;
	}
	return add_chain(&waits->run.stacks, place, chain, ns);
}

static int add_sleep(struct qc_waits_sum *sum, struct qc_wait_place place,
		     const struct qc_timeslice *slice, u64 ns)
{
	struct qc_chain sleeper, waker;

	qc_chain_read(&sleeper, &sum->symbols, slice->frame);
	qc_chain_read(&waker, &sum->symbols, slice->waker_frame);
	qc_chain_place(&place, slice, &sleeper, slice->woken_ns ? &waker : NULL);
	return add_time(sum, &place, &sleeper, ns);
}

/* The waker may have been at work before the sleeper had left its CPU. */
static u64 ready_at(const struct qc_timeslice *slice, u64 left, u64 back)
{
	u64 woken = slice->woken_ns ?: back;

	if (!slice->asleep || woken < left)
		return left;
	return woken < back ? woken : back;
}

int qc_waits_sum_add(struct qc_waits_sum *sum, const struct qc_timeslice *slice, u64 now)
{
	u64 left = slice->left_ns ?: now, back = slice->back_ns ?: now;
	u64 ready = ready_at(slice, left, back);
	struct qc_wait_place place = { .kind = QC_WAIT_RUNNING };

	if (!slice->began_ns)
		return 0;
	QC_TEXT_SET(place.thread, slice->thread);
	if (add_time(sum, &place, NULL, qc_sub(left, slice->began_ns)) ||
	    (ready > left && add_sleep(sum, place, slice, ready - left)))
		return -1;
	place.kind = QC_WAIT_RUN_QUEUE;
	if (slice->back_ns && slice->after_idle && slice->asleep)
		place.kind = QC_WAIT_WAKE_UP;
	return add_time(sum, &place, NULL, qc_sub(back, ready));
}

void qc_waits_sum_finish(struct qc_waits_sum *sum)
{
	struct qc_waits *waits = sum->waits;
	unsigned int i;

	for (i = 0; i < waits->count; i++) {
		struct qc_wait_place *place = &waits->place[i];
		u64 median = (u64)(qc_hist_percentile(&sum->hist[i], 50).x * HIST_UNIT_NS);

		if (place->count == 1 || median > place->max_ns)
			median = place->max_ns;
		place->median_ns = median;
	}
	qc_waits_finish(waits);
	qc_kallsyms_free(&sum->symbols);
	qc_map_free(&sum->numbers);
	free(sum->hist);
}
