// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdlib.h>

#include "record/files/recording.h"
#include "record/json/codec.h"
#include "record/profile/profile.h"

/* With fewer, a share of a tenth cannot be told from none. */
#define MIN_SAMPLES 50

int qc_function_compare(const void *left, const void *right)
{
	const struct qc_function *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	if (!order)
		order = strcmp(a->module, b->module);
	return order ?: strcmp(a->lock, b->lock);
}

struct qc_function *qc_profile_find(const struct qc_profile *profile,
				    const struct qc_function *function)
{
	unsigned int i;

	for (i = 0; i < profile->count; i++)
		if (!qc_function_compare(&profile->function[i], function))
			return &profile->function[i];
	return NULL;
}

int qc_profile_add(struct qc_profile *profile, const struct qc_function *function)
{
	if (!qc_array_append(profile, function, count, function))
		return -1;
	profile->samples = qc_value(profile->samples.n + function->samples);
	profile->weight += function->weight;
	if (*function->lock) {
		profile->spinning += function->samples;
		profile->locked += function->weight;
	}
	return 0;
}

static void join_namesakes(struct qc_profile *profile)
{
	struct qc_function *kept = profile->function, *next;

	qsort(profile->function, profile->count, sizeof(*kept), qc_function_compare);
	for (next = kept + 1; next < profile->function + profile->count; next++) {
		if (qc_function_compare(kept, next)) {
			*++kept = *next;
			continue;
		}
		kept->samples += next->samples;
		kept->weight += next->weight;
		/* Each entry of a function's own work has its whole total already. */
		if (*kept->lock)
			kept->total += next->total;
	}
	profile->count = kept + 1 - profile->function;
}

static int by_weight(const void *left, const void *right)
{
	const struct qc_function *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	if (!a->weight && a->samples != b->samples)
		return a->samples > b->samples ? -1 : 1;
	return qc_function_compare(a, b);
}

void qc_profile_rank(struct qc_profile *profile, unsigned int most)
{
	if (!profile->count)
		return;
	join_namesakes(profile);
	qsort(profile->function, profile->count, sizeof(*profile->function), by_weight);
	if (profile->count > most)
		profile->count = most;
}

/* The weight of the chains that a symbol is in. */
struct total {
	u64 weight;
	const struct qc_stack *last; /* so that recursion counts once */
};

static void add_to_totals(struct total *totals, const struct qc_stack *stack)
{
	unsigned int i;

	for (i = 0; i < stack->depth; i++) {
		struct total *total = &totals[stack->frame[i]];

		total->weight += total->last == stack ? 0 : stack->weight;
		total->last = stack;
	}
}

/* A lock is charged to its caller, under the name that the caller's source has. */
static int add_stack(struct qc_profile *profile, const struct qc_symbol *symbol,
		     const struct qc_stack *stack, const struct total *totals)
{
	const u32 *own = &stack->frame[stack->depth - 1 - stack->lock];
	const struct qc_function function = {
		.name = symbol[*own].name,
		.module = symbol[*own].module,
		.lock = stack->lock ? symbol[own[1]].name : "",
		.samples = stack->samples,
		.weight = stack->weight,
		.total = stack->lock ? stack->weight : totals[*own].weight,
	};

	return qc_profile_add(profile, &function);
}

int qc_profile_of_stacks(struct qc_profile *profile, const struct qc_stacks *stacks, int cpu)
{
	struct total *totals = calloc(stacks->nr_symbols + 1, sizeof(*totals));
	int ret = totals ? 0 : -1;
	unsigned int i;

	*profile = (struct qc_profile){ .samples = qc_value(0) };
	for (i = 0; !ret && i < stacks->count; i++)
		if (cpu == QC_ALL_CPUS || cpu == stacks->stack[i].cpu)
			add_to_totals(totals, &stacks->stack[i]);
	for (i = 0; !ret && i < stacks->count; i++)
		if (cpu == QC_ALL_CPUS || cpu == stacks->stack[i].cpu)
			ret = add_stack(profile, stacks->symbol, &stacks->stack[i], totals);
	free(totals);
	if (ret)
		qc_profile_free(profile);
	else
		qc_profile_rank(profile, UINT_MAX);
	return ret;
}

const struct qc_function *qc_profile_waiter(const struct qc_profile *profile)
{
	unsigned int i;

	for (i = 0; i < profile->count; i++)
		if (profile->function[i].lock[0])
			return &profile->function[i];
	return NULL;
}

struct qc_figure qc_profile_percent(const struct qc_profile *profile, u64 samples)
{
	if (!profile->samples.measured)
		return qc_no_figure(profile->samples.why);
	if (profile->samples.n < MIN_SAMPLES)
		return qc_no_figure(
			"perf took fewer than 50 samples of the work; measure for longer");
	return qc_figure(qc_percent_of(samples, profile->samples.n));
}

void qc_profile_free(struct qc_profile *profile)
{
	free(profile->function);
	*profile = (struct qc_profile){};
}

void qc_put_profile(json_t *object, const struct qc_profile *profile)
{
	json_t *json, *functions;
	unsigned int i;

	if (!profile->samples.measured) {
		qc_put_unmeasured(object, "profile", profile->samples.why);
		return;
	}
	functions = json_array();
	for (i = 0; i < profile->count; i++) {
		const struct qc_function *at = &profile->function[i];

		qc_json_append(functions,
			       json_pack("{ss,ss,ss?,so}", "name", at->name, "module", at->module,
					 "lock", at->lock[0] ? at->lock : NULL, "samples",
					 qc_json_u64(at->samples)));
	}
	json = qc_json_child(object, "profile");
	qc_put_value(json, "samples", profile->samples);
	qc_json_put(json, "spinning", qc_json_u64(profile->spinning));
	qc_json_put(json, "functions", functions);
}

void qc_get_profile(struct qc_profile *profile, const json_t *object, const char **bad)
{
	json_t *json = json_object_get(object, "profile"), *functions, *entry;
	size_t i;

	if (!json_is_object(json)) {
		profile->samples = qc_no_value(qc_get_value(object, "profile", bad).why);
		return;
	}
	functions = qc_json_get(json, "functions", JSON_ARRAY, bad);
	json_array_foreach(functions, i, entry) {
		const struct qc_function function = {
			.name = qc_intern("%s", qc_json_get_text(entry, "name", bad)),
			.module = qc_intern("%s", qc_json_text(entry, "module")),
			.lock = qc_intern("%s", qc_json_text(entry, "lock")),
			.samples = qc_json_get_u64(entry, "samples", bad),
		};

		if (i < QC_MAX_FUNCTIONS && qc_profile_add(profile, &function))
			qc_json_refuse(bad, "functions");
	}
	profile->samples = qc_value(qc_json_get_u64(json, "samples", bad));
	profile->spinning = qc_json_get_u64(json, "spinning", bad);
}

bool qc_is_profile(const json_t *json)
{
	return qc_line_is(json, QC_HOTSPOTS_TYPE) || qc_line_is(json, QC_WAITS_TYPE);
}
