/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a command hands to qcycles report. With INPUT_KIND() it enters the file
 * that it stores, and with SECTION() its part of the page. The linker gathers both.
 */
#ifndef QC_VIEW_REPORT_H
#define QC_VIEW_REPORT_H

#include "base/linked.h"
#include "diagnosis/finding.h"
#include "out/html.h"
#include "record/row.h"

/* Where and when something was measured. @machine is NULL if nothing was, and @port if it was of none. */
struct qc_origin {
	const struct qc_machine *machine;
	const struct qc_port *port;
	u64 time_ns;
};

/* @row may be NULL. */
struct qc_origin qc_origin_of(const struct qc_row *row);

/**
 * struct qc_input_loss - what one input lost; zeroed if its kind counts no losses
 * @row: of the port and the time that this is about
 * @run: which of the input's runs that is, or NULL if it has only one
 * @packets: with none of them twice
 * @ns: the time in which they were counted
 * @at_least: some losses could not be seen
 * @machine_wide: some of @packets may have come in on other ports
 * @estimated: some were sampled
 * @refused: packets that are not among them
 */
struct qc_input_loss {
	const struct qc_row *row;
	const char *run;
	struct qc_value packets;
	u64 ns;
	bool at_least;
	bool machine_wide;
	bool estimated;
	u64 refused;
};

/* What a sentence has before the number of packets. */
static inline const char *qc_loss_opening(const struct qc_input_loss *loss)
{
	if (loss->estimated)
		return "About ";
	return loss->at_least ? "At least " : "";
}

/**
 * struct qc_input - one file, or one port of a collection
 * @path: as it was given
 * @name: for the page
 * @kind: what it holds
 * @model: the kind's own struct, into which the rest point
 * @origin: of its newest part
 * @rows: those that may be set against other inputs' rows, or NULL
 * @queues_changed: the number of queues was not the same all the time
 * @findings: NULL if its kind is not diagnosed
 * @loss: for the summary
 */
struct qc_input {
	const char *path;
	char name[2 * QC_NAME_SIZE];
	const struct qc_input_kind *kind;
	void *model;
	struct qc_origin origin;
	const struct qc_rows *rows;
	bool queues_changed;
	struct qc_findings *findings;
	struct qc_input_loss loss;
};

/* For an input of several runs: keeps the newest as its origin, and the worst as its loss. */
void qc_input_add_run(struct qc_input *input, const struct qc_row *row, const char *run);

/**
 * struct qc_input_kind - a kind of JSON document
 * @type: its key "type", by which it is recognised
 * @name: what the report calls it
 * @size: of its model
 * @get: fills the zeroed model, and what it knows of the rest of @input
 * @free: what the model holds, even if @get found it bad; or NULL
 * @diagnose: fills the input's findings, or is NULL
 * @undiagnosed: why it is NULL
 */
struct qc_input_kind {
	const char *type;
	const char *name;
	size_t size;
	void (*get)(struct qc_input *input, const json_t *json, const char **bad);
	void (*free)(void *model);
	int (*diagnose)(const struct qc_input *input, struct qc_error *err);
	const char *undiagnosed;
};

struct qc_report {
	struct qc_input *input;
	unsigned int count;
};

#define qc_for_each_input(each, report) \
	for ((each) = (report)->input; (each) != (report)->input + (report)->count; (each)++)

/**
 * struct qc_section - a part of the page
 * @id: its anchor
 * @title: its heading
 * @order: lower comes first. Today's go from 10 to 110
 * @kind: the inputs for @write_input, or NULL for all
 * @write_input: returns how many figures it wrote, or -1 for want of memory
 * @write_all: the same, after those, for figures of several inputs. Either may be NULL
 * @if_empty: says what would fill it
 */
struct qc_section {
	const char *id;
	const char *title;
	unsigned int order;
	const struct qc_input_kind *kind;
	int (*write_input)(FILE *out, const struct qc_input *input);
	int (*write_all)(FILE *out, const struct qc_report *report);
	const char *if_empty;
};

#define INPUT_KIND(id) QC_LINKED(qc_input_kinds, qc_input_kind, id##_kind)

#define SECTION(id) QC_LINKED(qc_sections, qc_section, id##_section)

extern const struct qc_input_kind *const qc_input_kinds[] __asm__("__start_qc_input_kinds");
extern const struct qc_input_kind *const qc_input_kinds_end[] __asm__("__stop_qc_input_kinds");
extern const struct qc_section *qc_sections[] __asm__("__start_qc_sections");
extern const struct qc_section *qc_sections_end[] __asm__("__stop_qc_sections");

/* "emulated, exact", as a label. */
void qc_put_place(FILE *out, const struct qc_machine *machine);

/* Every figure says where it was taken. */
void qc_figure_begin(FILE *out, const char *title, struct qc_origin origin);
void qc_figure_end(FILE *out);

#endif /* QC_VIEW_REPORT_H */
