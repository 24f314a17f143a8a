/* SPDX-License-Identifier: GPL-2.0 */
/* Call chains with their weights: what a profile of work or of waits is made of. */
#ifndef QC_CMD_PROFILE_STACKS_H
#define QC_CMD_PROFILE_STACKS_H

#include "base/json.h"

#define QC_MAX_DEPTH 128
#define QC_SYMBOL_SIZE 256

/* Past this many, new chains are cut short, so that a saved profile can be read. */
#define QC_MAX_STACKS 30000

#define QC_NO_CPU (-1)

/* A function. With the module "", it is the thread that a chain ran in. */
struct qc_symbol {
	char *name;
	char *module;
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
	struct qc_symbol *symbol;
	unsigned int nr_symbols;
	struct qc_stack *stack;
	unsigned int count;
	u64 cut; /* samples that lost their callers to QC_MAX_STACKS */
	json_t *index; /* a hash table of both */
};

/* The symbol's number, which is added if need be. Both fail only for memory. */
int qc_stacks_symbol(struct qc_stacks *stacks, const char *name, const char *module);

/* Adds @stack's samples and weight to its entry. */
int qc_stacks_add(struct qc_stacks *stacks, const struct qc_stack *stack);

void qc_stacks_free(struct qc_stacks *stacks);

/* To and from the keys "symbols" and "stacks" of @object. */
void qc_put_stacks(json_t *object, const struct qc_stacks *stacks);
void qc_get_stacks(struct qc_stacks *stacks, const json_t *object, const char **bad);

#endif /* QC_CMD_PROFILE_STACKS_H */
