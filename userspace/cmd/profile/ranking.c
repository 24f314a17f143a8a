// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "cmd/profile/ranking.h"

/* Standard deviations. Hundreds of functions are compared, so two are too few. */
#define NOISE 3

static int compare_symbols(const struct qc_symbol *a, const struct qc_symbol *b)
{
	if (!a || !b)
		return !!a - !!b;
	return strcmp(a->name, b->name) ?: strcmp(a->module, b->module);
}

static int by_name(const void *left, const void *right)
{
	const struct qc_rank *a = left, *b = right;

	return compare_symbols(a->symbol, b->symbol) ?: compare_symbols(a->lock, b->lock);
}

static int by_weight(const void *left, const void *right)
{
	const struct qc_rank *a = left, *b = right;

	if (a->self != b->self)
		return a->self > b->self ? -1 : 1;
	return by_name(a, b);
}

static int begin(struct qc_ranking *ranking, const struct qc_stacks *stacks)
{
	*ranking = (struct qc_ranking){ .rank = calloc(stacks->count + 1, sizeof(*ranking->rank)) };
	return ranking->rank ? 0 : -1;
}

static void put(struct qc_ranking *ranking, const struct qc_stack *stack,
		const struct qc_symbol *symbol, const struct qc_symbol *lock)
{
	ranking->rank[ranking->count++] = (struct qc_rank){ symbol, lock, stack->samples,
							    stack->weight, stack->weight };
	ranking->samples += stack->samples;
	ranking->weight += stack->weight;
	ranking->locked += lock ? stack->weight : 0;
}

/* Joins the entries of one name, and sorts them. */
static void settle(struct qc_ranking *ranking)
{
	struct qc_rank *rank = ranking->rank;
	unsigned int i, kept = 0;

	qsort(rank, ranking->count, sizeof(*rank), by_name);
	for (i = 0; i < ranking->count; i++) {
		if (!kept || by_name(&rank[kept - 1], &rank[i])) {
			rank[kept++] = rank[i];
			continue;
		}
		rank[kept - 1].samples += rank[i].samples;
		rank[kept - 1].self += rank[i].self;
		rank[kept - 1].total += rank[i].total;
	}
	ranking->count = kept;
	qsort(rank, kept, sizeof(*rank), by_weight);
}

struct inclusive {
	u64 weight;
	const struct qc_stack *last; /* so that recursion counts once */
};

static void include(struct inclusive *totals, const struct qc_stack *stack)
{
	unsigned int i;

	for (i = 0; i < stack->depth; i++) {
		struct inclusive *total = &totals[stack->frame[i]];

		total->weight += total->last == stack ? 0 : stack->weight;
		total->last = stack;
	}
}

int qc_rank_functions(struct qc_ranking *ranking, const struct qc_stacks *stacks, int cpu)
{
	const struct qc_symbol *symbol = stacks->symbol;
	struct inclusive *totals;
	unsigned int i;

	totals = calloc(stacks->nr_symbols + 1, sizeof(*totals));
	if (!totals || begin(ranking, stacks)) {
		free(totals);
		return -1;
	}
	for (i = 0; i < stacks->count; i++) {
		const struct qc_stack *stack = &stacks->stack[i];
		const u32 *own = &stack->frame[stack->depth - 1 - stack->lock];

		if (cpu != QC_ALL_CPUS && cpu != stack->cpu)
			continue;
		put(ranking, stack, &symbol[own[0]], stack->lock ? &symbol[own[1]] : NULL);
		include(totals, stack);
	}
	settle(ranking);
	for (i = 0; i < ranking->count; i++)
		if (!ranking->rank[i].lock)
			ranking->rank[i].total = totals[ranking->rank[i].symbol - symbol].weight;
	free(totals);
	return 0;
}

/* In a recursion, the outermost call has the caller and the innermost the callee. */
static void put_calls(struct qc_ranking *callers, struct qc_ranking *callees,
		      const struct qc_symbol *symbol, const struct qc_stack *stack,
		      const char *name)
{
	unsigned int i, first = 0, last = 0;

	for (i = 1; i < stack->depth; i++)
		if (!strcmp(symbol[stack->frame[i]].name, name)) {
			first = first ?: i;
			last = i;
		}
	if (!first)
		return;
	put(callers, stack, &symbol[stack->frame[first - 1]], NULL);
	put(callees, stack, last + 1 < stack->depth ? &symbol[stack->frame[last + 1]] : NULL, NULL);
}

int qc_rank_calls(struct qc_ranking *callers, struct qc_ranking *callees,
		  const struct qc_stacks *stacks, const char *name)
{
	unsigned int i;

	if (begin(callers, stacks))
		return -1;
	if (begin(callees, stacks)) {
		free(callers->rank);
		return -1;
	}
	for (i = 0; i < stacks->count; i++)
		put_calls(callers, callees, stacks->symbol, &stacks->stack[i], name);
	settle(callers);
	settle(callees);
	return 0;
}

bool qc_stacks_have(const struct qc_stacks *stacks, const char *name)
{
	unsigned int i, j;

	for (i = 0; i < stacks->count; i++)
		for (j = 1; j < stacks->stack[i].depth; j++)
			if (!strcmp(stacks->symbol[stacks->stack[i].frame[j]].name, name))
				return true;
	return false;
}

/* One profile, while it is set against another. */
struct side {
	const struct qc_hotspots *hot;
	struct qc_ranking ranking;
	unsigned int at;
};

/* A count of samples varies by its square root; none at all, by about one. */
static void weigh(struct qc_shift *shift, const struct side *sides, const struct qc_rank *ranks,
		  bool per_packet)
{
	unsigned int i;

	for (i = 0; i < 2; i++) {
		const struct qc_hotspots *hot = sides[i].hot;
		const struct qc_ranking *all = &sides[i].ranking;
		double whole = per_packet ? qc_hotspots_cost(hot, all->weight, hot->packets).x :
					    100;

		shift->value[i] = whole * qc_percent_of(ranks[i].self, all->weight) / 100;
		shift->noise = hypot(shift->noise, NOISE * whole / (double)all->samples *
							   sqrt((double)(ranks[i].samples ?: 1)));
	}
}

/* Takes the next name from two rankings that are sorted by name. */
static struct qc_rank take_next(struct side *sides, struct qc_rank *ranks)
{
	const struct qc_rank *next = NULL;
	unsigned int i;

	for (i = 0; i < 2; i++) {
		const struct qc_rank *rank = &sides[i].ranking.rank[sides[i].at];

		if (sides[i].at < sides[i].ranking.count && (!next || by_name(rank, next) < 0))
			next = rank;
	}
	for (i = 0; next && i < 2; i++)
		if (sides[i].at < sides[i].ranking.count &&
		    !by_name(&sides[i].ranking.rank[sides[i].at], next))
			ranks[i] = sides[i].ranking.rank[sides[i].at++];
	return next ? *next : (struct qc_rank){};
}

static int by_change(const void *left, const void *right)
{
	const struct qc_shift *a = left, *b = right;
	double more = fabs(b->value[1] - b->value[0]) - fabs(a->value[1] - a->value[0]);

	return ((more > 0) - (more < 0)) ?: by_name(&a->rank, &b->rank);
}

static void pair_up(struct qc_shifts *shifts, struct side *sides)
{
	struct qc_rank whole[2] = {};
	unsigned int i;

	for (i = 0; i < 2; i++) {
		struct qc_ranking *ranking = &sides[i].ranking;

		qsort(ranking->rank, ranking->count, sizeof(*whole), by_name);
		whole[i].samples = ranking->samples;
		whole[i].self = ranking->weight;
	}
	weigh(&shifts->whole, sides, whole, shifts->per_packet);
	for (;;) {
		struct qc_shift *shift = &shifts->shift[shifts->count];
		struct qc_rank ranks[2] = {};

		shift->rank = take_next(sides, ranks);
		if (!shift->rank.symbol)
			break;
		weigh(shift, sides, ranks, shifts->per_packet);
		shifts->count++;
	}
	qsort(shifts->shift, shifts->count, sizeof(*shifts->shift), by_change);
}

int qc_rank_shifts(struct qc_shifts *shifts, const struct qc_hotspots *before,
		   const struct qc_hotspots *after)
{
	struct side sides[2] = { { .hot = before }, { .hot = after } };

	*shifts = (struct qc_shifts){ .per_packet = before->packets.n && after->packets.n };
	if (!qc_rank_functions(&sides[0].ranking, &before->run.stacks, QC_ALL_CPUS) &&
	    !qc_rank_functions(&sides[1].ranking, &after->run.stacks, QC_ALL_CPUS))
		shifts->shift = calloc(sides[0].ranking.count + sides[1].ranking.count + 1,
				       sizeof(*shifts->shift));
	if (shifts->shift && sides[0].ranking.rank && sides[1].ranking.rank)
		pair_up(shifts, sides);
	free(sides[0].ranking.rank);
	free(sides[1].ranking.rank);
	return shifts->shift ? 0 : -1;
}
