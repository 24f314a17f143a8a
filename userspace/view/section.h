/* SPDX-License-Identifier: GPL-2.0 */
/* One self-contained page. To add a section, write its file and list it here. */
#ifndef QC_VIEW_SECTION_H
#define QC_VIEW_SECTION_H

#include "cmd/report/input.h"
#include "out/html.h"

struct qc_report {
	struct qc_input *input;
	unsigned int count;
};

#define qc_for_each_input(each, report) \
	for ((each) = (report)->input; (each) != (report)->input + (report)->count; (each)++)

/* Flushes @out, and fails if it could not be written. */
int qc_report_write(FILE *out, const struct qc_report *report, struct qc_error *err);

/* What the page says, in brief. */
json_t *qc_report_json(const struct qc_report *report);

/**
 * struct qc_section - a part of the page
 * @id: its anchor
 * @title: its heading
 * @write: returns how many figures it wrote, or -1 for want of memory
 * @if_empty: says what would fill it
 */
struct qc_section {
	const char *id;
	const char *title;
	int (*write)(FILE *out, const struct qc_report *report);
	const char *if_empty;
};

extern const struct qc_section qc_findings_section, qc_paths_section, qc_scaling_section,
	qc_queues_section, qc_histograms_section, qc_drops_section, qc_latency_section,
	qc_overhead_section, qc_profile_section, qc_waits_section, qc_setup_section;

extern const char qc_report_style[];

/* Every figure says where it was taken: on @origin's machine, unless it is NULL. */
void qc_figure_begin(FILE *out, const char *title, const struct qc_row *origin);
void qc_figure_end(FILE *out);

/* Calls @write for each recording, and adds up what it returns. */
int qc_each_recording(FILE *out, const struct qc_report *report,
		      int (*write)(FILE *out, const struct qc_input *input));

#endif /* QC_VIEW_SECTION_H */
