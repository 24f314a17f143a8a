// SPDX-License-Identifier: GPL-2.0
/* Samples with their call chains, as perf prints them. */
#include <ctype.h>
#include <stdlib.h>

#include "cmd/profile/sampling.h"

#define UNKNOWN "[unknown]"
#define KERNEL_START 0xffff800000000000

/* Besides those of enum qc_role. */
#define ROLE_ENTRY 0x20
#define ROLE_BACKLOG 0x40
#define ROLE_KNOWN 0x80

const char *const qc_script_args[] = {
	"script",
	"--fields=comm,cpu,time,period,event,ip,sym,dso",
	"--ns",
	"--no-inline",
	"--show-lost-events",
	NULL,
};

/* They go by one name, or a flame graph would have a tower for each CPU. */
static const char *const per_cpu_threads[] = { "ksoftirqd/*", "kworker/*", "napi/*", "swapper/*",
					       NULL };

/* @frame is filled from its end, since perf starts with the innermost. */
struct sample {
	char thread[QC_NAME_SIZE];
	u64 cpu;
	u64 weight;
	u32 frame[QC_MAX_DEPTH];
	unsigned int depth;
	unsigned int lock;
	unsigned int roles;
	bool counts;
};

struct parser {
	struct qc_script *script;
	struct sample sample;
	u8 *roles; /* by symbol, as matching patterns is slow */
	unsigned int nr_roles;
};

/* Cuts the last word off @line. */
static char *last_word(char *line)
{
	char *end = line + strlen(line), *word;

	while (end > line && isspace((unsigned char)end[-1]))
		*--end = '\0';
	word = strrchr(line, ' ');
	if (!word)
		return end;
	*word = '\0';
	return word + 1;
}

/* "cpu-clock:ppp:", "cpu_core/cycles:P/:" or "skb:kfree_skb:". */
static void name_event(struct qc_hotspots *hot, char *event)
{
	static const char *const cycles[] = { "cycles", "cycles:*", "cpu-cycles*",
					      "cpu*/cycles[:/]*", NULL };
	static const char *const timers[] = { "cpu-clock*", "task-clock*", NULL };
	char *colon;

	while ((colon = strrchr(event, ':')) && !colon[1 + strspn(colon + 1, "pP")])
		*colon = '\0';
	QC_TEXT_SET(hot->event, event);
	hot->sampler = qc_name_matches(cycles, event) ? QC_ON_CYCLES :
		       qc_name_matches(timers, event) ? QC_ON_TIMER :
							QC_ON_EVENT;
}

/* "THREAD [CPU] SECONDS.NANOSECONDS: PERIOD EVENT:"; THREAD may be anything. */
static void parse_heading(struct parser *parser, char *line)
{
	struct qc_script *script = parser->script;
	struct sample *sample = &parser->sample;
	const char *lost = strstr(line, ": PERF_RECORD_LOST lost ");
	char *event = lost ? NULL : last_word(line), *time, *cpu;
	u64 ns;

	if (lost) {
		script->lost += strtoull(strrchr(lost, ' '), NULL, 10);
		return;
	}
	if (!qc_parse_u64(last_word(line), 10, &sample->weight))
		return;
	time = last_word(line);
	cpu = last_word(line);
	ns = strtoull(time, &time, 10) * QC_SEC;
	if (*time != '.' || *cpu != '[')
		return;
	ns += strtoull(time + 1, NULL, 10);
	sample->cpu = strtoull(cpu + 1, NULL, 10);
	sample->counts = ns >= script->window.from_ns && ns <= script->window.to_ns;
	while (*line && line[strlen(line) - 1] == ' ')
		line[strlen(line) - 1] = '\0';
	QC_TEXT_SET(sample->thread, line + strspn(line, " "));
	if (qc_name_matches(per_cpu_threads, sample->thread))
		*strchr(sample->thread, '/') = '\0';
	if (!*script->hot->event)
		name_event(script->hot, event);
}

/* -1 for want of memory. */
static int roles_of(struct parser *parser, unsigned int symbol, const char *name)
{
	unsigned int roles;

	if (symbol >= parser->nr_roles) {
		unsigned int more = 2 * symbol + 64;
		u8 *all = realloc(parser->roles, more);

		if (!all)
			return -1;
		memset(all + parser->nr_roles, 0, more - parser->nr_roles);
		parser->roles = all;
		parser->nr_roles = more;
	}
	if (parser->roles[symbol])
		return parser->roles[symbol];
	roles = qc_perf_roles(name) | ROLE_KNOWN;
	if ((roles & QC_ROLE_INTERRUPT) && !strncmp(name, "asm_", 4))
		roles |= ROLE_ENTRY;
	if (!strcmp(name, "process_backlog"))
		roles |= ROLE_BACKLOG;
	parser->roles[symbol] = roles;
	return (int)roles;
}

/*
 * A chain ends at an interrupt's entry: what was interrupted did not call it.
 * Past a program without frame pointers, addresses are in no file, and are noise.
 */
static int parse_frame(struct parser *parser, char *line)
{
	struct sample *sample = &parser->sample;
	u64 address = strtoull(line, NULL, 16);
	const char *name, *module;
	int symbol, roles;

	if (!sample->counts || (sample->roles & ROLE_ENTRY) || sample->depth == QC_MAX_DEPTH - 2 ||
	    !qc_perf_frame(line, &name, &module) || (sample->depth && !strcmp(module, "unknown")))
		return 0;
	qc_perf_correct(&parser->script->kernel, address, &name, &module);
	symbol = qc_stacks_symbol(&parser->script->hot->run.stacks, name, module);
	roles = symbol < 0 ? -1 : roles_of(parser, symbol, name);
	if (roles < 0)
		return -1;
	if (!sample->depth && address >= KERNEL_START && !strcmp(name, UNKNOWN))
		parser->script->nameless++;
	if (sample->lock == sample->depth && (roles & QC_ROLE_LOCK))
		sample->lock++;
	sample->roles |= roles;
	sample->frame[QC_MAX_DEPTH - ++sample->depth] = symbol;
	return 0;
}

static int push(struct qc_stacks *stacks, struct sample *sample, const char *name,
		const char *module)
{
	int symbol = qc_stacks_symbol(stacks, name, module);

	sample->frame[QC_MAX_DEPTH - ++sample->depth] = symbol;
	return symbol < 0 ? -1 : 0;
}

static int add_work(struct qc_hotspots *hot, struct sample *sample)
{
	struct qc_stacks *stacks = &hot->run.stacks;
	bool polling = sample->roles & QC_ROLE_POLL;
	/* The backlog holds what RPS and others put off, which is no queue's. */
	bool queued = polling && !(sample->roles & ROLE_BACKLOG) &&
		      qc_hotspots_queue_on(hot, sample->cpu);

	if ((sample->lock == sample->depth && push(stacks, sample, UNKNOWN, "unknown")) ||
	    push(stacks, sample, sample->roles & ROLE_ENTRY ? "[interrupt]" : sample->thread, ""))
		return -1;
	hot->polling += polling ? sample->weight : 0;
	return qc_stacks_add(stacks, &(struct qc_stack){
					     .frame = &sample->frame[QC_MAX_DEPTH - sample->depth],
					     .depth = sample->depth,
					     .lock = sample->lock,
					     .cpu = queued ? (int)sample->cpu : QC_NO_CPU,
					     .samples = 1,
					     .weight = sample->weight,
				     });
}

static int end_sample(struct parser *parser)
{
	struct qc_hotspots *hot = parser->script->hot;
	struct sample *sample = &parser->sample;
	/* The idle task is "swapper", even when its chain is broken. */
	bool idle = (sample->roles & QC_ROLE_IDLE) || !strcmp(sample->thread, "swapper");
	int ret = 0;

	if (sample->counts && idle && !(sample->roles & (QC_ROLE_INTERRUPT | QC_ROLE_POLL)))
		hot->idle += sample->weight;
	else if (sample->counts)
		ret = add_work(hot, sample);
	*sample = (struct sample){};
	return ret;
}

int qc_script_parse(FILE *text, void *script)
{
	struct parser parser = { .script = script };
	char *line = NULL;
	size_t size = 0;
	int ret = 0;

	while (!ret && getline(&line, &size, text) > 0) {
		if (*line == '\t') {
			ret = parse_frame(&parser, line);
			continue;
		}
		ret = end_sample(&parser);
		parse_heading(&parser, line);
	}
	ret = ret || !feof(text) ? -1 : end_sample(&parser);
	free(parser.roles);
	free(line);
	return ret;
}
