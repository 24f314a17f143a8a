/* SPDX-License-Identifier: GPL-2.0 */
/* Call chains with their weights: what a profile of work or of waits is made of. */
#ifndef QC_RECORD_PROFILE_STACKS_H
#define QC_RECORD_PROFILE_STACKS_H

#include "base/array.h"
#include "base/json.h"
#include "base/map.h"

#define QC_MAX_DEPTH 128
#define QC_SYMBOL_SIZE 256

/* Past this many, new chains are cut short, so that a saved profile can be read. */
#define QC_MAX_STACKS 30000

#define QC_NO_CPU (-1)

/* A function, or with the module "", the thread that a chain ran in. Both are interned. */
struct qc_symbol {
	const char *name;
	const char *module;
};

/**
 * struct qc_stack - one call chain
 * @frame: symbols by number, from the thread to the innermost function
 * @depth: how many, which is at least 2
 * @lock: how many of the innermost take a lock; at least 2 frames do not
 * @cpu: where it ran, if it is a receive queue's poll; else QC_NO_CPU
 * @samples: how often it was seen
 * @weight: the events or nanoseconds that they stand for
 */
struct qc_stack {
	u32 *frame;
	unsigned int depth;
	unsigned int lock;
	int cpu;
	u64 samples;
	u64 weight;
};

/* Starts zeroed. */
struct qc_stacks {
	QC_DECLARE_ARRAY(struct qc_symbol, symbol, nr_symbols);
	QC_DECLARE_ARRAY(struct qc_stack, stack, count);
	u64 cut; /* samples that lost their callers to QC_MAX_STACKS */
	struct qc_map symbol_numbers;
	struct qc_map stack_numbers;
};

/* The symbol's number, which is added if need be. Both fail only for memory. */
int qc_stacks_symbol(struct qc_stacks *stacks, const char *name, const char *module);

/* Adds @stack's samples and weight to its entry. */
int qc_stacks_add(struct qc_stacks *stacks, const struct qc_stack *stack);

/* Whether a function called @name is in any chain. */
bool qc_stacks_have(const struct qc_stacks *stacks, const char *name);

void qc_stacks_free(struct qc_stacks *stacks);

/* To and from the keys "symbols" and "stacks" of @object. */
void qc_put_stacks(json_t *object, const struct qc_stacks *stacks);
void qc_get_stacks(struct qc_stacks *stacks, const json_t *object, const char **bad);

#endif /* QC_RECORD_PROFILE_STACKS_H */
