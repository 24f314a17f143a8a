// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "cmd/profile/callers.h"

static int add(struct qc_profile *list, const struct qc_symbol *symbol,
	       const struct qc_stack *stack)
{
	return qc_profile_add(list, &(struct qc_function){ symbol->name, symbol->module, "",
							   stack->samples, stack->weight, 0 });
}

/* In a recursion, the outermost call has the caller and the innermost the callee. */
static int add_calls(struct qc_profile *callers, struct qc_profile *callees,
		     const struct qc_symbol *symbol, const struct qc_stack *stack, const char *name)
{
	static const struct qc_symbol own_code = { "", "" };
	unsigned int i, first = 0, last = 0;

	for (i = 1; i < stack->depth; i++)
		if (!strcmp(symbol[stack->frame[i]].name, name)) {
			first = first ?: i;
			last = i;
		}
	if (!first)
		return 0;
	if (add(callers, &symbol[stack->frame[first - 1]], stack))
		return -1;
	return add(callees, last + 1 < stack->depth ? &symbol[stack->frame[last + 1]] : &own_code,
		   stack);
}

int qc_find_calls(struct qc_profile *callers, struct qc_profile *callees,
		  const struct qc_stacks *stacks, const char *name)
{
	unsigned int i;

	*callers = (struct qc_profile){};
	*callees = (struct qc_profile){};
	for (i = 0; i < stacks->count; i++)
		if (add_calls(callers, callees, stacks->symbol, &stacks->stack[i], name)) {
			qc_profile_free(callers);
			qc_profile_free(callees);
			return -1;
		}
	qc_profile_rank(callers, UINT_MAX);
	qc_profile_rank(callees, UINT_MAX);
	return 0;
}
