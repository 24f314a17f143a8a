// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/profile/stacks.h"
#include "record/cpus.h"

/* Room for the numbers of a chain, in decimal. */
#define CHAIN_SIZE ((QC_MAX_DEPTH + 2) * 12)

static int look_up(const struct qc_stacks *stacks, const char *key)
{
	json_t *number = json_object_get(stacks->index, key);

	return number ? (int)json_integer_value(number) : -1;
}

static int remember(struct qc_stacks *stacks, const char *key, int number)
{
	stacks->index = stacks->index ?: json_object();
	if (json_object_set_new_nocheck(stacks->index, key, json_integer(number)))
		return -1;
	return number;
}

/* Doubles @array whenever @count reaches a power of two. */
static void *make_room(void *array, unsigned int count, size_t size)
{
	if (count & (count - 1))
		return array;
	return reallocarray(array, count ? 2 * count : 1, size);
}

int qc_stacks_symbol(struct qc_stacks *stacks, const char *name, const char *module)
{
	char key[2 * QC_SYMBOL_SIZE];
	struct qc_symbol *symbol;
	size_t split;
	int number;

	qc_text_copy(key, QC_SYMBOL_SIZE, name);
	split = strlen(key);
	key[split] = '\t';
	qc_text_copy(key + split + 1, QC_SYMBOL_SIZE, module);
	number = look_up(stacks, key);
	if (number >= 0)
		return number;
	symbol = make_room(stacks->symbol, stacks->nr_symbols, sizeof(*symbol));
	if (!symbol)
		return -1;
	stacks->symbol = symbol;
	symbol += stacks->nr_symbols;
	symbol->name = strdup(key);
	if (!symbol->name)
		return -1;
	symbol->name[split] = '\0';
	symbol->module = symbol->name + split + 1;
	return remember(stacks, key, (int)stacks->nr_symbols++);
}

static void write_chain(char *text, const struct qc_stack *stack)
{
	unsigned int i;

	for (i = 0; i < stack->depth; i++)
		text += snprintf(text, 12, i ? " %u" : "%u", stack->frame[i]);
}

static int append(struct qc_stacks *stacks, const struct qc_stack *stack)
{
	struct qc_stack *all = make_room(stacks->stack, stacks->count, sizeof(*all));
	size_t size = stack->depth * sizeof(u32);
	u32 *frames;

	if (!all)
		return -1;
	stacks->stack = all;
	frames = size ? malloc(size) : NULL;
	if (!frames)
		return -1;
	all[stacks->count] = *stack;
	all[stacks->count].frame = memcpy(frames, stack->frame, size);
	return (int)stacks->count++;
}

/* 1 if @stack is new, and there are @most already. */
static int merge(struct qc_stacks *stacks, const struct qc_stack *stack, unsigned int most)
{
	char key[CHAIN_SIZE];
	int number;

	write_chain(key + snprintf(key, 24, "%d %u ", stack->cpu, stack->lock), stack);
	number = look_up(stacks, key);
	if (number >= 0) {
		stacks->stack[number].samples += stack->samples;
		stacks->stack[number].weight += stack->weight;
		return 0;
	}
	if (stacks->count >= most)
		return 1;
	number = append(stacks, stack);
	return number < 0 || remember(stacks, key, number) < 0 ? -1 : 0;
}

/* A chain that is cut keeps its function and its lock, so their figures hold. */
int qc_stacks_add(struct qc_stacks *stacks, const struct qc_stack *stack)
{
	int root, ret = merge(stacks, stack, QC_MAX_STACKS);
	struct qc_stack stump = *stack;
	u32 frames[QC_MAX_DEPTH];

	if (ret <= 0)
		return ret;
	root = qc_stacks_symbol(stacks, "[callers not kept]", "");
	if (root < 0)
		return -1;
	stump.frame = frames;
	stump.depth = stack->lock + 2;
	memcpy(frames, stack->frame + stack->depth - stump.depth, stump.depth * sizeof(u32));
	frames[0] = root;
	stacks->cut += stack->samples;
	return merge(stacks, &stump, UINT32_MAX);
}

void qc_stacks_free(struct qc_stacks *stacks)
{
	unsigned int i;

	for (i = 0; i < stacks->nr_symbols; i++)
		free(stacks->symbol[i].name);
	for (i = 0; i < stacks->count; i++)
		free(stacks->stack[i].frame);
	free(stacks->symbol);
	free(stacks->stack);
	json_decref(stacks->index);
	*stacks = (struct qc_stacks){};
}

static json_t *stack_json(const struct qc_stack *stack)
{
	char chain[CHAIN_SIZE];
	json_t *json;

	write_chain(chain, stack);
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
