/* SPDX-License-Identifier: GPL-2.0 */
/* Where sampled time went, by function, with waiting for locks set apart. */
#ifndef QC_RECORD_PROFILE_H
#define QC_RECORD_PROFILE_H

#include "base/json.h"
#include "base/value.h"

/**
 * struct qc_function - a function's own work, or its wait for a lock
 * @name: the symbol
 * @module: "kernel", a module, or a file's name
 * @lock: "" for its own work; else the lock function that it spun in
 * @samples: how many
 */
struct qc_function {
	char name[QC_NAME_SIZE];
	char module[QC_NAME_SIZE];
	char lock[QC_NAME_SIZE];
	u64 samples;
};

/**
 * struct qc_profile - starts zeroed, which is not measured
 * @samples: those that count, which leaves out idle CPUs; or why there are none
 * @spinning: how many of them were waiting for a lock
 * @function: most samples first, after qc_profile_rank()
 * @count: how many
 */
struct qc_profile {
	struct qc_value samples;
	u64 spinning;
	struct qc_function *function;
	unsigned int count;
};

/* Adds @function's samples to its entry. Fails only for memory. */
int qc_profile_add(struct qc_profile *profile, const struct qc_function *function);

/* Sorts the functions, and keeps at most @most. The totals stay whole. */
void qc_profile_rank(struct qc_profile *profile, unsigned int most);

/* The entry with @function's three names, or NULL. */
struct qc_function *qc_profile_find(const struct qc_profile *profile,
				    const struct qc_function *function);

/* Of a ranked profile: who spun the most, or NULL. */
const struct qc_function *qc_profile_waiter(const struct qc_profile *profile);

/* @samples in percent of all; not measured if there are too few to tell. */
struct qc_figure qc_profile_percent(const struct qc_profile *profile, u64 samples);

void qc_profile_free(struct qc_profile *profile);

/* To and from the key "profile" of @object. */
void qc_put_profile(json_t *object, const struct qc_profile *profile);
void qc_get_profile(struct qc_profile *profile, const json_t *object, const char **bad);

#endif /* QC_RECORD_PROFILE_H */
