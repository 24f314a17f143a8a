// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "cmd/profile/diff.h"

/* Standard deviations. Hundreds of functions are compared, so two are too few. */
#define NOISE 3

/* One profile, while it is set against the other. */
struct side {
	struct qc_profile profile; /* sorted by name */
	unsigned int at;
	double whole; /* the value of all its work */
};

/* A count of samples varies by its square root; none at all, by about one. */
static void weigh(struct qc_diff_line *line, const struct side *sides, unsigned int i, u64 samples,
		  u64 weight)
{
	const struct qc_profile *all = &sides[i].profile;
	double whole = sides[i].whole;

	line->value[i] = whole * qc_percent_of(weight, all->weight) / 100;
	line->noise = hypot(line->noise,
			    NOISE * whole / (double)all->samples.n * sqrt((double)(samples ?: 1)));
}

static const struct qc_function *peek(const struct side *side)
{
	return side->at < side->profile.count ? &side->profile.function[side->at] : NULL;
}

/* The first name that either side has left, or NULL. */
static const struct qc_function *next_name(const struct side *sides)
{
	const struct qc_function *a = peek(&sides[0]), *b = peek(&sides[1]);

	return !a || (b && qc_function_compare(b, a) < 0) ? b : a;
}

static int pair_up(struct qc_profile_diff *diff, struct side *sides)
{
	const struct qc_function *name;
	unsigned int i;

	while ((name = next_name(sides))) {
		struct qc_diff_line *line = qc_array_add(diff, line, count);

		if (!line)
			return -1;
		line->function = *name;
		for (i = 0; i < 2; i++) {
			const struct qc_function *own = peek(&sides[i]);
			bool has = own && !qc_function_compare(own, name);

			weigh(line, sides, i, has ? own->samples : 0, has ? own->weight : 0);
			sides[i].at += has;
		}
	}
	return 0;
}

static int by_change(const void *left, const void *right)
{
	const struct qc_diff_line *a = left, *b = right;
	double more = fabs(b->value[1] - b->value[0]) - fabs(a->value[1] - a->value[0]);

	return ((more > 0) - (more < 0)) ?: qc_function_compare(&a->function, &b->function);
}

static int take_side(struct qc_profile_diff *diff, struct side *sides, unsigned int i,
		     const struct qc_hotspots *hot)
{
	struct qc_profile *all = &sides[i].profile;

	if (qc_profile_of_stacks(all, &hot->run.stacks, QC_ALL_CPUS))
		return -1;
	qsort(all->function, all->count, sizeof(*all->function), qc_function_compare);
	sides[i].whole = 100;
	if (diff->per_packet)
		sides[i].whole = qc_hotspots_cost(hot, all->weight, hot->packets).x;
	weigh(&diff->whole, sides, i, all->samples.n, all->weight);
	return 0;
}

int qc_profile_diff(struct qc_profile_diff *diff, const struct qc_hotspots *const *pair)
{
	struct side sides[2] = {};
	bool failed;

	*diff = (struct qc_profile_diff){ .per_packet = pair[0]->packets.n && pair[1]->packets.n };
	failed = take_side(diff, sides, 0, pair[0]) || take_side(diff, sides, 1, pair[1]) ||
		 pair_up(diff, sides);
	qc_profile_free(&sides[0].profile);
	qc_profile_free(&sides[1].profile);
	if (failed) {
		free(diff->line);
		return -1;
	}
	qsort(diff->line, diff->count, sizeof(*diff->line), by_change);
	return 0;
}
