/* SPDX-License-Identifier: GPL-2.0 */
/* Loops whose cost in some event is known beforehand. */
#ifndef QC_CMD_CHECK_LOOPS_H
#define QC_CMD_CHECK_LOOPS_H

#include <qcycles/base.h>

/* The pages that a loop works on. Starts zeroed. */
struct qc_arena {
	u8 *pages;
};

/**
 * struct qc_loop - some work of a number of equal steps
 * @step: what one is, in the plural
 * @prepare: before counting starts; or NULL. False, with errno, if it cannot
 * @run: returns how many steps it took
 */
struct qc_loop {
	const char *step;
	bool (*prepare)(struct qc_arena *arena);
	u64 (*run)(struct qc_arena *arena);
};

extern const struct qc_loop qc_loop_instructions;
extern const struct qc_loop qc_loop_multiplies;
extern const struct qc_loop qc_loop_cold_loads;
extern const struct qc_loop qc_loop_far_calls;
extern const struct qc_loop qc_loop_new_pages;
extern const struct qc_loop qc_loop_sleeps;
extern const struct qc_loop qc_loop_time;

void qc_arena_free(struct qc_arena *arena);

#endif /* QC_CMD_CHECK_LOOPS_H */
