/* SPDX-License-Identifier: GPL-2.0 */
/* What follows from call chains: functions by weight, callers and callees. */
#ifndef QC_CMD_PROFILE_RANKING_H
#define QC_CMD_PROFILE_RANKING_H

#include "cmd/profile/hotspots.h"

/**
 * struct qc_rank - a function's own work, or its time at a lock
 * @symbol: the function
 * @lock: NULL for its own work; else the lock function that it called
 * @samples: of @self
 * @self: the weight of that work or time
 * @total: with all that the function calls, and its locks
 */
struct qc_rank {
	const struct qc_symbol *symbol;
	const struct qc_symbol *lock;
	u64 samples;
	u64 self;
	u64 total;
};

/* Heaviest first. It points into the chains, and free(@rank) frees it. */
struct qc_ranking {
	struct qc_rank *rank;
	unsigned int count;
	u64 samples;
	u64 weight;
	u64 locked; /* the part of @weight that is in locks */
};

#define QC_ALL_CPUS (-2)

/* Of the chains whose cpu is @cpu. Fails only for memory. */
int qc_rank_functions(struct qc_ranking *ranking, const struct qc_stacks *stacks, int cpu);

/*
 * Who calls the functions called @name, and whom they call, each with the
 * weight that goes that way as @self. Their own work is the callee NULL.
 */
int qc_rank_calls(struct qc_ranking *callers, struct qc_ranking *callees,
		  const struct qc_stacks *stacks, const char *name);

bool qc_stacks_have(const struct qc_stacks *stacks, const char *name);

/**
 * struct qc_shift - one line of the difference between two profiles
 * @rank: the names, from either profile
 * @value: per packet, or in percent of the work, before and after
 * @noise: by how much sampling alone may make them differ
 */
struct qc_shift {
	struct qc_rank rank;
	double value[2];
	double noise;
};

/* Largest change first. free(@shift) frees it. */
struct qc_shifts {
	struct qc_shift *shift;
	unsigned int count;
	bool per_packet;
	struct qc_shift whole;
};

int qc_rank_shifts(struct qc_shifts *shifts, const struct qc_hotspots *before,
		   const struct qc_hotspots *after);

static inline double qc_percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

#endif /* QC_CMD_PROFILE_RANKING_H */
