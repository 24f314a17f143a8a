// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "record/codec.h"
#include "record/profile.h"

/* With fewer, a share of a tenth cannot be told from none. */
#define MIN_SAMPLES 50

/* Entries are searched by name. */
#define MAX_FUNCTIONS 4096

struct qc_function *qc_profile_find(const struct qc_profile *profile,
				    const struct qc_function *function)
{
	unsigned int i;

	for (i = 0; i < profile->count; i++) {
		struct qc_function *at = &profile->function[i];

		if (!strcmp(at->name, function->name) && !strcmp(at->module, function->module) &&
		    !strcmp(at->lock, function->lock))
			return at;
	}
	return NULL;
}

static int add_entry(struct qc_profile *profile, const struct qc_function *function)
{
	struct qc_function *all;

	if (profile->count == MAX_FUNCTIONS)
		return 0;
	all = reallocarray(profile->function, profile->count + 1, sizeof(*all));
	if (!all)
		return -1;
	all[profile->count++] = *function;
	profile->function = all;
	return 0;
}

int qc_profile_add(struct qc_profile *profile, const struct qc_function *function)
{
	struct qc_function *entry = qc_profile_find(profile, function);

	profile->samples = qc_value(profile->samples.n + function->samples);
	if (function->lock[0])
		profile->spinning += function->samples;
	if (!entry)
		return add_entry(profile, function);
	entry->samples += function->samples;
	return 0;
}

static int by_samples(const void *a, const void *b)
{
	const struct qc_function *x = a, *y = b;

	if (x->samples != y->samples)
		return x->samples < y->samples ? 1 : -1;
	return strcmp(x->name, y->name);
}

void qc_profile_rank(struct qc_profile *profile, unsigned int most)
{
	if (profile->count)
		qsort(profile->function, profile->count, sizeof(*profile->function), by_samples);
	if (profile->count > most)
		profile->count = most;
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
	return qc_figure(100.0 * (double)samples / (double)profile->samples.n);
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
	struct qc_function function;
	size_t i;

	if (!json_is_object(json)) {
		profile->samples = qc_no_value(qc_get_value(object, "profile", bad).why);
		return;
	}
	functions = qc_json_get(json, "functions", JSON_ARRAY, bad);
	json_array_foreach(functions, i, entry) {
		QC_TEXT_SET(function.name, qc_json_get_text(entry, "name", bad));
		QC_TEXT_SET(function.module, qc_json_text(entry, "module"));
		QC_TEXT_SET(function.lock, qc_json_text(entry, "lock"));
		function.samples = qc_json_get_u64(entry, "samples", bad);
		if (add_entry(profile, &function))
			qc_json_refuse(bad, "functions");
	}
	profile->samples = qc_value(qc_json_get_u64(json, "samples", bad));
	profile->spinning = qc_json_get_u64(json, "spinning", bad);
}
