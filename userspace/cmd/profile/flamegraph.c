// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "cmd/profile/flamegraph.h"
#include "out/html.h"

#define ROW 17
#define HEAD 46
#define PAGE_WIDTH 880
#define ALONE_WIDTH 1200

/* The width of a letter of the 11 px monospace font. The script has it too. */
#define LETTER 6.7

struct flame {
	FILE *out;
	const struct qc_profile_file *file;
	const struct qc_symbol *symbol;
	const struct qc_stack **stack; /* sorted by their names */
	unsigned int count;
	u64 whole;
	double width;
	double least; /* narrower boxes are left out */
	unsigned int rows;
	unsigned int top;
};

static int compare_frames(const struct qc_symbol *a, const struct qc_symbol *b)
{
	return strcmp(a->name, b->name) ?: strcmp(a->module, b->module);
}

static int by_frames(const void *left, const void *right, void *symbols)
{
	const struct qc_stack *a = *(const struct qc_stack *const *)left;
	const struct qc_stack *b = *(const struct qc_stack *const *)right;
	const struct qc_symbol *symbol = symbols;
	unsigned int i;

	for (i = 0; i < a->depth && i < b->depth; i++)
		if (a->frame[i] != b->frame[i])
			return compare_frames(&symbol[a->frame[i]], &symbol[b->frame[i]]);
	return (int)a->depth - (int)b->depth;
}

static int begin(struct flame *flame, FILE *out, const struct qc_profile_file *file)
{
	const struct qc_stacks *stacks = &qc_profile_file_run(file)->stacks;
	unsigned int i;

	*flame = (struct flame){ .out = out,
				 .file = file,
				 .symbol = stacks->symbol,
				 .count = stacks->count };
	flame->stack = calloc(stacks->count + 1, sizeof(void *));
	if (!flame->stack)
		return -1;
	for (i = 0; i < stacks->count; i++) {
		flame->stack[i] = &stacks->stack[i];
		flame->whole += stacks->stack[i].weight;
	}
	qsort_r(flame->stack, flame->count, sizeof(void *), by_frames, stacks->symbol);
	return 0;
}

static struct qc_word describe(const struct flame *flame, u64 weight)
{
	const struct qc_hotspots *hot = &flame->file->hot;
	double percent = qc_percent_of(weight, flame->whole);

	if (flame->file->of_waits)
		return qc_word("%s, %.1f%%", qc_duration(weight).text, percent);
	if (!hot->packets.n)
		return qc_word("%.1f%% of the work", percent);
	return qc_word("%s %s per packet, %.1f%%",
		       qc_grouped(qc_hotspots_cost(hot, weight, hot->packets).x,
				  hot->sampler == QC_ON_EVENT ? 3 : 1)
			       .text,
		       qc_hotspots_unit(hot), percent);
}

enum family {
	THREAD,
	KERNEL,
	MODULE,
	LOCK,
	NR_FAMILIES,
};

static const struct {
	const char *name;
	const char *colour[2];
} families[NR_FAMILIES] = {
	[THREAD] = { "thread", { "#d3d8de", "#c4cad2" } },
	[KERNEL] = { "kernel", { "#f8cd85", "#f4bb60" } },
	[MODULE] = { "module or program", { "#a9d3f5", "#8fc3ee" } },
	[LOCK] = { "lock", { "#f58d86", "#f07a72" } },
};

static enum family family_of(const struct qc_symbol *symbol, bool lock)
{
	if (lock)
		return LOCK;
	if (!*symbol->module)
		return THREAD;
	return strcmp(symbol->module, "kernel") != 0 ? MODULE : KERNEL;
}

static struct qc_word label(const char *name, double width)
{
	int letters = (int)((width - 4) / LETTER);

	if (letters >= (int)strlen(name))
		return qc_word("%s", name);
	return letters < 4 ? qc_word("%s", "") : qc_word("%.*s..", letters - 2, name);
}

static double pixels(const struct flame *flame, u64 weight)
{
	return flame->width * qc_percent_of(weight, flame->whole) / 100;
}

static void draw_box(const struct flame *flame, const struct qc_stack *stack, unsigned int row,
		     u64 before, u64 weight)
{
	const struct qc_symbol *symbol = &flame->symbol[stack->frame[row]];
	enum family family = family_of(symbol, row >= stack->depth - stack->lock);
	unsigned int y = flame->top + (flame->rows - 1 - row) * ROW;
	double x = pixels(flame, before), width = pixels(flame, weight);

	qc_html(flame->out,
		"<g data-name=\"%s\"><title>%s%s%s: %s</title><rect x=\"%.3f\" y=\"%u\" width=\"%.3f\" height=\"16\" style=\"fill:%s\"/>",
		symbol->name, symbol->name, *symbol->module ? " in " : "", symbol->module,
		describe(flame, weight).text, x, y, width,
		families[family].colour[strlen(symbol->name) % 2]);
	qc_html(flame->out, "<text x=\"%.1f\" y=\"%u\">%s</text></g>\n", x + 3, y + 12,
		label(symbol->name, width).text);
}

static bool same_box(const struct qc_stack *a, const struct qc_stack *b, unsigned int row)
{
	return b->depth > row && !memcmp(a->frame, b->frame, (row + 1) * sizeof(*a->frame));
}

/* Returns whether the row has a box that is wide enough. */
static bool lay_out_row(const struct flame *flame, unsigned int row, bool draw)
{
	unsigned int i = 0;
	bool any = false;
	u64 before = 0;

	while (i < flame->count) {
		const struct qc_stack *first = flame->stack[i++];
		u64 weight = first->weight;

		while (first->depth > row && i < flame->count &&
		       same_box(first, flame->stack[i], row))
			weight += flame->stack[i++]->weight;
		if (first->depth > row && pixels(flame, weight) >= flame->least) {
			any = true;
			if (draw)
				draw_box(flame, first, row, before, weight);
		}
		before += weight;
	}
	return any;
}

static void draw_key(const struct flame *flame)
{
	unsigned int i, x = 0;

	for (i = 0; i < NR_FAMILIES; i++) {
		qc_html(flame->out,
			"<rect x=\"%u\" y=\"%u\" width=\"10\" height=\"10\" style=\"fill:%s\"/><text x=\"%u\" y=\"%u\">%s</text>\n",
			x, flame->top - 18, families[i].colour[1], x + 14, flame->top - 9,
			families[i].name);
		x += 34 + (unsigned int)(LETTER * (double)strlen(families[i].name));
	}
}

static void open_graph(struct flame *flame, const char *attributes)
{
	while (lay_out_row(flame, flame->rows, false))
		flame->rows++;
	fprintf(flame->out,
		"<svg %s class=\"flame\" viewBox=\"0 0 %.0f %u\">\n"
		"<style>.flame text { font: 11px monospace } .flame g text { fill: #1b1f24; pointer-events: none }\n"
		".flame g rect { stroke: #fff; stroke-width: .4; shape-rendering: auto }\n"
		".flame g:hover rect { stroke: #1b1f24 }</style>\n",
		attributes, flame->width, flame->top + flame->rows * ROW);
}

static void close_graph(struct flame *flame, const char *end)
{
	unsigned int row;

	draw_key(flame);
	for (row = 0; row < flame->rows; row++)
		lay_out_row(flame, row, true);
	fprintf(flame->out, "%s</svg>\n", end);
	free(flame->stack);
}

int qc_flamegraph_in_page(FILE *out, const struct qc_profile_file *file)
{
	struct flame flame;

	if (begin(&flame, out, file))
		return -1;
	flame.width = PAGE_WIDTH;
	flame.least = 2;
	flame.top = 22;
	open_graph(&flame, "role=\"img\" aria-label=\"Flame graph\"");
	close_graph(&flame, "");
	return 0;
}

/* A click on a box spreads it over the width, and one beside them goes back. */
static const char zoom[] =
	"<script><![CDATA[\n"
	"const svg = document.documentElement, all = svg.viewBox.baseVal.width;\n"
	"const boxes = [...svg.querySelectorAll('g')].map(g => {\n"
	"  const [, rect, text] = g.children;\n"
	"  return { g, rect, text, x: +rect.getAttribute('x'), width: +rect.getAttribute('width') };\n"
	"});\n"
	"svg.addEventListener('click', event => {\n"
	"  const view = boxes.find(box => box.rect === event.target) || { x: 0, width: all };\n"
	"  const place = x => Math.min(all, Math.max(0, (x - view.x) * all / view.width));\n"
	"  for (const { g, rect, text, x, width } of boxes) {\n"
	"    const name = g.dataset.name, wide = place(x + width) - place(x);\n"
	"    const letters = Math.floor((wide - 4) / 6.7);\n"
	"    rect.setAttribute('x', place(x));\n"
	"    rect.setAttribute('width', wide);\n"
	"    text.setAttribute('x', place(x) + 3);\n"
	"    text.textContent = letters >= name.length ? name :\n"
	"      letters < 4 ? '' : name.slice(0, letters - 2) + '..';\n"
	"  }\n"
	"});\n"
	"]]></script>\n";

static const char *subject_of(const struct qc_profile_file *file)
{
	const char *command = qc_profile_file_run(file)->command;

	if (*file->hot.port.name)
		return file->hot.port.name;
	return *command ? command : "All CPUs";
}

static struct qc_word weights_of(const struct qc_profile_file *file)
{
	if (file->of_waits)
		return qc_word("waits");
	if (file->hot.sampler == QC_ON_TIMER)
		return qc_word("work without idle time, on the timer");
	return qc_word("%s, without idle time", file->hot.event);
}

int qc_flamegraph_svg(FILE *out, const struct qc_profile_file *file)
{
	const struct qc_profile_run *run = qc_profile_file_run(file);
	struct flame flame;

	if (begin(&flame, out, file))
		return -1;
	flame.width = ALONE_WIDTH;
	flame.least = 0.3;
	flame.top = HEAD;
	open_graph(&flame,
		   "xmlns=\"http://www.w3.org/2000/svg\" preserveAspectRatio=\"xMidYMin\" style=\"background:#fff;padding:8px;box-sizing:border-box\"");
	qc_html(out,
		"<text y=\"16\" style=\"font-weight:bold\">%s: %s, %s (%s%s). Click to zoom.</text>\n",
		label(subject_of(file), 400).text, weights_of(file).text,
		describe(&flame, flame.whole).text, qc_environment_names[run->machine.environment],
		run->machine.exact ? ", exact" : "");
	close_graph(&flame, zoom);
	return 0;
}

static void fold_name(FILE *out, const char *name)
{
	for (; *name; name++)
		fputc(*name == ';' ? ':' : *name, out);
}

/* Weights are whole cycles, events or nanoseconds: other tools want integers. */
int qc_folded_stacks(FILE *out, const struct qc_profile_file *file)
{
	struct flame flame;
	unsigned int i = 0, row;

	if (begin(&flame, out, file))
		return -1;
	while (i < flame.count) {
		const struct qc_stack *first = flame.stack[i];
		u64 weight = 0;

		while (i < flame.count && flame.stack[i]->depth == first->depth &&
		       same_box(first, flame.stack[i], first->depth - 1))
			weight += flame.stack[i++]->weight;
		for (row = 0; row < first->depth; row++) {
			fputs(row ? ";" : "", out);
			fold_name(out, flame.symbol[first->frame[row]].name);
		}
		fprintf(out, " %.0f\n",
			file->of_waits ? (double)weight :
					 qc_hotspots_cost(&file->hot, weight, qc_value(1)).x);
	}
	free(flame.stack);
	return 0;
}
