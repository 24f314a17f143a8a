// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "record/parts/cpus.h"
#include "record/profile/stacks.h"

int qc_stacks_symbol(struct qc_stacks *stacks, const char *name, const char *module)
{
	char key[2 * QC_SYMBOL_SIZE], *second;
	struct qc_symbol *symbol;
	size_t size;
	int number;

	qc_text_copy(key, QC_SYMBOL_SIZE, name);
	second = key + strlen(key) + 1;
	qc_text_copy(second, QC_SYMBOL_SIZE, module);
	size = second + strlen(second) - key;
	number = qc_map_get(&stacks->symbol_numbers, key, size);
	if (number >= 0)
		return number;
	number = (int)stacks->nr_symbols;
	symbol = qc_array_add(stacks, symbol, nr_symbols);
	if (!symbol)
		return -1;
	*symbol = (struct qc_symbol){ qc_intern("%s", key), qc_intern("%s", second) };
	return qc_map_set(&stacks->symbol_numbers, key, size, number) ? -1 : number;
}

static int append(struct qc_stacks *stacks, const struct qc_stack *stack)
{
	size_t size = stack->depth * sizeof(u32);
	u32 *frames = size ? malloc(size) : NULL;
	struct qc_stack *added = frames ? qc_array_add(stacks, stack, count) : NULL;

	if (!added) {
		free(frames);
		return -1;
	}
	*added = *stack;
	added->frame = memcpy(frames, stack->frame, size);
	return 0;
}

/* 1 if @stack is new, and there are @most already. */
static int merge(struct qc_stacks *stacks, const struct qc_stack *stack, unsigned int most)
{
	u32 key[2 + QC_MAX_DEPTH] = { stack->cpu, stack->lock };
	size_t size = (2 + stack->depth) * sizeof(u32);
	int number;

	memcpy(key + 2, stack->frame, stack->depth * sizeof(u32));
	number = qc_map_get(&stacks->stack_numbers, key, size);
	if (number >= 0) {
		stacks->stack[number].samples += stack->samples;
		stacks->stack[number].weight += stack->weight;
		return 0;
	}
	if (stacks->count >= most)
		return 1;
	if (append(stacks, stack))
		return -1;
	return qc_map_set(&stacks->stack_numbers, key, size, (int)stacks->count - 1);
}

/* A chain that is cut keeps its function and its lock, so their figures hold. */
int qc_stacks_add(struct qc_stacks *stacks, const struct qc_stack *stack)
{
	int root, ret = merge(stacks, stack, QC_MAX_STACKS);
	struct qc_stack shorter = *stack;
	u32 frames[QC_MAX_DEPTH];

	if (ret <= 0)
		return ret;
	root = qc_stacks_symbol(stacks, "[callers not kept]", "");
	if (root < 0)
		return -1;
	shorter.frame = frames;
	shorter.depth = stack->lock + 2;
	memcpy(frames, stack->frame + stack->depth - shorter.depth, shorter.depth * sizeof(u32));
	frames[0] = root;
	stacks->cut += stack->samples;
	return merge(stacks, &shorter, UINT32_MAX);
}

bool qc_stacks_have(const struct qc_stacks *stacks, const char *name)
{
	unsigned int i, j;

	for (i = 0; i < stacks->count; i++)
		for (j = 1; j < stacks->stack[i].depth; j++)
			if (!strcmp(stacks->symbol[stacks->stack[i].frame[j]].name, name))
				return true;
	return false;
}

void qc_stacks_free(struct qc_stacks *stacks)
{
	unsigned int i;

	for (i = 0; i < stacks->count; i++)
		free(stacks->stack[i].frame);
	free(stacks->symbol);
	free(stacks->stack);
	qc_map_free(&stacks->symbol_numbers);
	qc_map_free(&stacks->stack_numbers);
	*stacks = (struct qc_stacks){};
}

#define NUMBER_SIZE sizeof(" 4294967295")

static json_t *stack_json(const struct qc_stack *stack)
{
	char chain[QC_MAX_DEPTH * NUMBER_SIZE], *end = chain;
	unsigned int i;
	json_t *json;

	for (i = 0; i < stack->depth; i++)
		end += snprintf(end, NUMBER_SIZE, i ? " %u" : "%u", stack->frame[i]);
	json = json_pack("{ss,so,so}", "frames", chain, "samples", qc_json_u64(stack->samples),
			 "weight", qc_json_u64(stack->weight));
	if (stack->lock)
		qc_json_put(json, "lock_frames", json_integer(stack->lock));
	if (stack->cpu != QC_NO_CPU)
		qc_json_put(json, "cpu", json_integer(stack->cpu));
	return json;
}

void qc_put_stacks(json_t *object, const struct qc_stacks *stacks)
{
	json_t *symbols = json_array(), *chains = json_array();
	unsigned int i;

	for (i = 0; i < stacks->nr_symbols; i++)
		qc_json_append(symbols, json_pack("{ss,ss}", "name", stacks->symbol[i].name,
						  "module", stacks->symbol[i].module));
	for (i = 0; i < stacks->count; i++)
		qc_json_append(chains, stack_json(&stacks->stack[i]));
	qc_json_put(object, "symbols", symbols);
	qc_json_put(object, "stacks", chains);
}

static bool read_chain(struct qc_stack *stack, const char *text, unsigned int nr_symbols)
{
	while (*text) {
		char *end;
		unsigned long number = strtoul(text, &end, 10);

		if (end == text || number >= nr_symbols || stack->depth == QC_MAX_DEPTH)
			return false;
		stack->frame[stack->depth++] = number;
		text = end;
	}
	return stack->depth >= 2;
}

/* Of all chains together: a double holds this much exactly. */
#define MAX_WEIGHT (1ULL << 53)

static u64 get_below(const json_t *json, const char *key, u64 limit, const char **bad)
{
	u64 number = qc_json_get_u64(json, key, bad);

	if (number < limit)
		return number;
	qc_json_refuse(bad, key);
	return 0;
}

static void get_stack(struct qc_stacks *stacks, const json_t *json, u64 *sum, const char **bad)
{
	u32 frames[QC_MAX_DEPTH];
	struct qc_stack stack = { .frame = frames, .cpu = QC_NO_CPU };

	if (!read_chain(&stack, qc_json_get_text(json, "frames", bad), stacks->nr_symbols))
		qc_json_refuse(bad, "frames");
	stack.samples = get_below(json, "samples", UINT32_MAX, bad);
	stack.weight = get_below(json, "weight", MAX_WEIGHT - *sum, bad);
	*sum += stack.weight;
	if (!stack.samples)
		qc_json_refuse(bad, "samples");
	if (json_object_get(json, "lock_frames"))
		stack.lock = get_below(json, "lock_frames", stack.depth - 1, bad);
	if (json_object_get(json, "cpu"))
		stack.cpu = (int)get_below(json, "cpu", QC_MAX_CPUS, bad);
	if (!*bad && merge(stacks, &stack, UINT32_MAX))
		qc_json_refuse(bad, "stacks");
}

void qc_get_stacks(struct qc_stacks *stacks, const json_t *object, const char **bad)
{
	json_t *symbols = qc_json_get(object, "symbols", JSON_ARRAY, bad);
	json_t *chains = qc_json_get(object, "stacks", JSON_ARRAY, bad), *json;
	u64 sum = 0;
	size_t i;

	json_array_foreach(symbols, i, json)
		if (qc_stacks_symbol(stacks, qc_json_get_text(json, "name", bad),
				     qc_json_get_text(json, "module", bad)) != (int)i)
			qc_json_refuse(bad, "symbols");
	json_array_foreach(chains, i, json)
		get_stack(stacks, json, &sum, bad);
}
