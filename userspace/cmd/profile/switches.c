// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/profile/switches.h"
#include "record/cost.h"

/* Past this many places, new ones are told apart only by their kind. */
#define MAX_PLACES 4096

/* So that the histogram reaches to half an hour. */
#define HIST_UNIT_NS 32

static int new_place(struct qc_switches *switches, const struct qc_wait_place *like,
		     const char *key)
{
	unsigned int number = switches->waits->count;

	if (!qc_array_reach(switches, hist, nr_hists, number) ||
	    !qc_array_insert(switches->waits, place, count, number, like) ||
	    qc_map_set_text(&switches->numbers, key, (int)number))
		return -1;
	return (int)number;
}

/* -1 for want of memory, and -2 if it is new and there are @most already. */
static int find_place(struct qc_switches *switches, const struct qc_wait_place *like,
		      unsigned int most)
{
	char key[5 * QC_NAME_SIZE];
	int known;

	snprintf(key, sizeof(key), "%d\t%s\t%s\t%s\t%s", like->kind, like->thread, like->function,
		 like->call, like->ended_by);
	known = qc_map_get_text(&switches->numbers, key);
	if (known >= 0)
		return known;
	return switches->waits->count < most ? new_place(switches, like, key) : -2;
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

static int add_time(struct qc_switches *switches, const struct qc_wait_place *like,
		    const struct qc_chain *chain, u64 ns)
{
	struct qc_wait_place rest = { .thread = "[others]", .kind = like->kind };
	struct qc_waits *waits = switches->waits;
	struct qc_wait_place *place;
	int number;

	if (!ns)
		return 0;
	number = find_place(switches, like, MAX_PLACES);
	if (number == -2)
		number = find_place(switches, &rest, UINT32_MAX);
	if (number < 0)
		return -1;
	place = &waits->place[number];
	place->count++;
	place->total_ns += ns;
	place->max_ns = ns > place->max_ns ? ns : place->max_ns;
	qc_hist_add(&switches->hist[number], ns / HIST_UNIT_NS, 1);
	if (place->kind != QC_WAIT_RUNNING &&
	    qc_wait_fits_tick(ns, waits->tick_ns, !strcmp(place->ended_by, QC_BY_TICK))) {
		place->tick_count++;
		place->tick_ns += ns;
	}
	return add_chain(&waits->run.stacks, place, chain, ns);
}

static int add_sleep(struct qc_switches *switches, struct qc_wait_place place,
		     const struct qc_turn *turn, u64 ns)
{
	struct qc_chain sleeper, waker;

	qc_chain_read(&sleeper, &switches->symbols, turn->frame);
	qc_chain_read(&waker, &switches->symbols, turn->waker_frame);
	qc_chain_place(&place, turn, &sleeper, turn->woken_ns ? &waker : NULL);
	return add_time(switches, &place, &sleeper, ns);
}

/* The waker may have been at work before the sleeper had left its CPU. */
static u64 ready_at(const struct qc_turn *turn, u64 left, u64 back)
{
	u64 woken = turn->woken_ns ?: back;

	if (!turn->asleep || woken < left)
		return left;
	return woken < back ? woken : back;
}

int qc_switches_add(struct qc_switches *switches, const struct qc_turn *turn, u64 now)
{
	u64 left = turn->left_ns ?: now, back = turn->back_ns ?: now;
	u64 ready = ready_at(turn, left, back);
	struct qc_wait_place place = { .kind = QC_WAIT_RUNNING };

	if (!turn->began_ns)
		return 0;
	QC_TEXT_SET(place.thread, turn->thread);
	if (add_time(switches, &place, NULL, qc_sub(left, turn->began_ns)) ||
	    (ready > left && add_sleep(switches, place, turn, ready - left)))
		return -1;
	place.kind = QC_WAIT_RUN_QUEUE;
	if (turn->back_ns && turn->after_idle && turn->asleep)
		place.kind = QC_WAIT_WAKE_UP;
	return add_time(switches, &place, NULL, qc_sub(back, ready));
}

void qc_switches_finish(struct qc_switches *switches)
{
	struct qc_waits *waits = switches->waits;
	unsigned int i;

	for (i = 0; i < waits->count; i++) {
		struct qc_wait_place *place = &waits->place[i];
		u64 median = (u64)(qc_hist_percentile(&switches->hist[i], 50).x * HIST_UNIT_NS);

		if (place->count == 1 || median > place->max_ns)
			median = place->max_ns;
		place->median_ns = median;
	}
	qc_waits_sort(waits);
	qc_kallsyms_free(&switches->symbols);
	qc_map_free(&switches->numbers);
	free(switches->hist);
}
