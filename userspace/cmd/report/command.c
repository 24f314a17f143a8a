// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/wait.h"
#include "cli/command.h"
#include "out/file.h"
#include "view/section.h"

enum {
	OPT_OUTPUT,
	OPT_NO_REDACT,
};

/* "report -o *.jsonl" is an easy slip, and a recording cannot be made again. */
static bool holds_json(const char *path)
{
	char start[2];

	return !qc_file_read(path, start, sizeof(start)) && start[0] == '{';
}

static int check_output(const struct arguments *args, const char *path, struct qc_error *err)
{
	struct stat file;
	bool precious;
	unsigned int i;

	if (!path && !args->json && isatty(STDOUT_FILENO))
		return qc_bad_input(err, "a page is of no use on a terminal; add -o report.html");
	if (!path || stat(path, &file) || !S_ISREG(file.st_mode))
		return 0;
	precious = holds_json(path);
	for (i = 0; i < args->operands; i++)
		precious |= qc_same_file(args->operand[i], path);
	if (precious)
		return qc_bad_input(
			err,
			"'%s' holds measurements, and the page would replace them; give -o another name",
			path);
	return 0;
}

static int load_inputs(struct qc_report *report, const struct arguments *args,
		       struct qc_redactor *redactor, struct qc_error *err)
{
	report->input = calloc(args->operands, sizeof(*report->input));
	if (!report->input)
		return qc_no_memory(err);
	while (report->count < args->operands) {
		unsigned int i = report->count++;

		report->input[i].redactor = redactor;
		if (qc_input_load(&report->input[i], args->operand[i], err))
			return -1;
	}
	return 0;
}

static bool has_namesake(const struct qc_report *report, unsigned int i)
{
	unsigned int j;

	for (j = 0; j < i; j++)
		if (!strcmp(report->input[j].name, report->input[i].name))
			return true;
	return false;
}

/* After all are loaded, since one may be named for the host of another. */
static int redact_names(struct qc_report *report, const struct arguments *args,
			struct qc_redactor *redactor, struct qc_error *err)
{
	char name[QC_NAME_SIZE - sizeof(" (256)")];
	unsigned int i, copy;

	for (i = 0; redactor && i < report->count; i++) {
		struct qc_input *input = &report->input[i];
		const char *path = args->operand[i];

		if (qc_redact_file_name(redactor, name, sizeof(name),
					strcmp(path, "-") ? path : input->name))
			return qc_no_memory(err);
		QC_TEXT_SET(input->name, name);
		for (copy = 2; has_namesake(report, i); copy++)
			QC_TEXT_SET(input->name, QC_PATH("%s (%u)", name, copy));
	}
	return 0;
}

static int write_file(const struct qc_report *report, const char *path, struct qc_error *err)
{
	struct qc_draft draft;

	qc_catch_signals();
	if (open_output(&draft, path, err))
		return -1;
	return close_output(&draft, qc_report_write(draft.file, report, err), err);
}

static int summarise(const struct qc_report *report, const char *path, json_t *json,
		     struct qc_error *err)
{
	const struct qc_input *input;
	unsigned int findings = 0;
	char name[PATH_MAX];

	if (json)
		return qc_json_write(stdout, json_incref(json), JSON_INDENT(2), err);
	qc_for_each_input(input, report)
		findings += input->findings.count;
	QC_TEXT_SET(name, path);
	printf("Wrote %s: %u file%s, %u finding%s.\n", name, report->count,
	       report->count == 1 ? "" : "s", findings, findings == 1 ? "" : "s");
	return qc_flush(stdout, err);
}

static int deliver(const struct qc_report *report, const char *path, json_t *json,
		   struct qc_error *err)
{
	if (!path && !json)
		return qc_report_write(stdout, report, err);
	if (path && write_file(report, path, err))
		return -1;
	return summarise(report, path, json, err);
}

/* The JSON is for the caller, who knows each file by the name that it gave. */
static int make_report(struct qc_report *report, const struct arguments *args, const char *path,
		       struct qc_redactor *redactor, struct qc_error *err)
{
	json_t *json;
	int ret;

	if (load_inputs(report, args, redactor, err))
		return -1;
	json = args->json ? qc_report_json(report) : NULL;
	if (args->json && !json)
		return qc_no_memory(err);
	ret = redact_names(report, args, redactor, err) ?: deliver(report, path, json, err);
	json_decref(json);
	return ret;
}

static int run_report(const struct arguments *args, struct qc_error *err)
{
	const char *path = args->option[OPT_OUTPUT];
	struct qc_redactor redactor = {};
	struct qc_report report = {};
	int ret;

	if (path && !strcmp(path, "-"))
		path = NULL;
	ret = check_output(args, path, err) ?:
					      make_report(&report, args, path,
				  args->option[OPT_NO_REDACT] ? NULL : &redactor, err);
	qc_redactor_free(&redactor);
	while (report.count)
		qc_input_free(&report.input[--report.count]);
	free(report.input);
	return ret;
}

COMMAND(report) = {
	.name = "report",
	.operands = "FILE...",
	.summary = "Make one self-contained HTML page of recordings",
	.details =
		"Each FILE is from qcycles record, or is the JSON of compare, sweep, latency,\n"
		"overhead or profile; - is standard input.",
	.options = {
		[OPT_OUTPUT] = { "output", 'o', "FILE", "write the page to FILE" },
		[OPT_NO_REDACT] = { "no-redact", 0, NULL, "keep host names, addresses, arguments and paths" },
	},
	.min_operands = 1,
	.max_operands = MAX_OPERANDS,
	.run = run_report,
};
