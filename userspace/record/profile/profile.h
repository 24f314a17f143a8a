/* SPDX-License-Identifier: GPL-2.0 */
/* Where sampled time went, by function, with waiting for locks set apart. */
#ifndef QC_RECORD_PROFILE_PROFILE_H
#define QC_RECORD_PROFILE_PROFILE_H

#include "base/value.h"
#include "record/profile/stacks.h"

/* The "type" of the files that qcycles profile saves, which hold call chains. */
#define QC_HOTSPOTS_TYPE "profile"
#define QC_WAITS_TYPE "waits"

/* A profile that is stored without its call chains has no more than this. */
#define QC_MAX_FUNCTIONS 4096

/**
 * struct qc_function - a function's own work, or its wait for a lock
 * @name: the symbol. All three names are literals or from qc_intern()
 * @module: "kernel", a module, or a file's name
 * @lock: "" for its own work; else the lock function that it spun in
 * @samples: how many
 * @weight: the events or nanoseconds that they stand for; 0 if they were only counted
 * @total: the weight with all that the function calls, and its locks
 */
struct qc_function {
	const char *name;
	const char *module;
	const char *lock;
	u64 samples;
	u64 weight;
	u64 total;
};

/**
 * struct qc_profile - starts zeroed, which is not measured
 * @samples: those that count, which leaves out idle CPUs; or why there are none
 * @spinning: how many of them were waiting for a lock
 * @weight: of @samples
 * @locked: the weight of @spinning
 * @function: heaviest first, after qc_profile_rank()
 * @count: how many
 */
struct qc_profile {
	struct qc_value samples;
	u64 spinning;
	u64 weight;
	u64 locked;
	QC_DECLARE_ARRAY(struct qc_function, function, count);
};

#define QC_ALL_CPUS (-2)

/*
 * Makes @profile, ranked, from the chains whose cpu is @cpu. It fails only for
 * memory, and then leaves nothing to free.
 */
int qc_profile_of_stacks(struct qc_profile *profile, const struct qc_stacks *stacks, int cpu);

/* Fails only for memory. */
int qc_profile_add(struct qc_profile *profile, const struct qc_function *function);

/* Joins the entries of one name, sorts them, and keeps at most @most. The totals stay whole. */
void qc_profile_rank(struct qc_profile *profile, unsigned int most);

/* For qsort(): by the three names. */
int qc_function_compare(const void *left, const void *right);

/* The entry with @function's three names, or NULL. */
struct qc_function *qc_profile_find(const struct qc_profile *profile,
				    const struct qc_function *function);

/* Of a ranked profile: who spun the most, or NULL. */
const struct qc_function *qc_profile_waiter(const struct qc_profile *profile);

/* @samples in percent of all; not measured if there are too few to tell. */
struct qc_figure qc_profile_percent(const struct qc_profile *profile, u64 samples);

static inline double qc_percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

void qc_profile_free(struct qc_profile *profile);

/* To and from the key "profile" of @object. Only the samples are stored. */
void qc_put_profile(json_t *object, const struct qc_profile *profile);
void qc_get_profile(struct qc_profile *profile, const json_t *object, const char **bad);

/* Whether @json is a file from qcycles profile. */
bool qc_is_profile(const json_t *json);

#endif /* QC_RECORD_PROFILE_PROFILE_H */
