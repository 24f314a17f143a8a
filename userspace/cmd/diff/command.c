// SPDX-License-Identifier: GPL-2.0
#include "cli/command.h"
#include "cmd/diff/counters.h"
#include "cmd/diff/view.h"
#include "record/files/collection.h"
#include "record/files/load.h"
#include "view/rows.h"

enum {
	OPT_THRESHOLD
};

static int show_diff(const struct arguments *args, const struct qc_rows *a, const struct qc_rows *b,
		     struct qc_error *err)
{
	struct qc_figure threshold = qc_no_figure("none was given");
	struct qc_diff diff;

	if (args->option[OPT_THRESHOLD])
		threshold = qc_figure(args->number[OPT_THRESHOLD]);
	qc_diff_rows(&diff, a, b, threshold);
	if (!diff.count)
		return qc_bad_input(
			err,
			"'%s' and '%s' have no path in common; show each alone with qcycles diff FILE",
			args->operand[0], args->operand[1]);
	if (qc_view_diff(stdout, &diff, args->operand, args->json, err))
		return -1;
	/* A check that could not be made must not pass for one that was. */
	if (threshold.measured && !diff.comparable)
		return qc_cannot(err,
				 "the threshold cannot be applied, as %s; measure both the same way",
				 diff.pair[0].not_comparable);
	return diff.regressions ? QC_FINDING : QC_DONE;
}

/* What qcycles wrote, or else counters that somebody saved. */
struct input {
	struct qc_rows rows;
	struct qc_transcript text;
};

static int not_ours(const char *path, const char *what, struct qc_error *err)
{
	return qc_bad_input(
		err,
		"'%s' is %s; give a file from qcycles record or qcycles compare --json, or a port's counters, as from ethtool -S, ip -s link or sysctl dev.bce",
		path, what);
}

static int check_text(const struct qc_transcript *text, const char *path, struct qc_error *err)
{
	const struct qc_text_series *series;

	if (text->bad_cycles)
		return qc_bad_input(err, "'%s' %s; save the output again", path, text->bad_cycles);
	if (main_part(text) != QC_NR_TEXT_PARTS)
		return 0;
	qc_for_each_series(series, text)
		if (!qc_has_port_counters(series))
			return qc_bad_input(
				err,
				"'%s' has %s, and no counters to subtract; use qcycles doctor A B",
				path, series->kind->name);
	return not_ours(path, "not a qcycles file", err);
}

static int read_lines(struct input *input, struct qc_lines *lines, struct qc_error *err)
{
	int content;

	input->text.every_counter = true;
	content = qc_transcript_read(&input->text, lines, err);
	if (content < 0)
		return -1;
	if (content == QC_CONTENT_READ)
		return check_text(&input->text, lines->name, err);
	if (content == QC_CONTENT_JSON && qc_starts_collection(lines))
		return qc_bad_input(err,
				    "'%s' is a collection; give it to qcycles doctor or report",
				    lines->name);
	if (content == QC_CONTENT_JSON && *lines->text == '{' &&
	    qc_rows_read(&input->rows, lines, err))
		return -1;
	if (input->rows.count)
		return 0;
	return not_ours(lines->name, content == QC_CONTENT_EMPTY ? "empty" : "not a qcycles file",
			err);
}

static int read_input(struct input *input, const char *path, struct qc_error *err)
{
	struct qc_lines lines;
	int ret;

	if (qc_lines_open(&lines, path, err))
		return -1;
	ret = read_lines(input, &lines, err);
	qc_lines_close(&lines);
	return ret;
}

static int diff_inputs(const struct arguments *args, struct input *a, const struct input *b,
		       struct qc_error *err)
{
	if (a->rows.count && args->operands == 1)
		return qc_view_rows(stdout, &a->rows, args->json, err);
	if (a->rows.count && b->rows.count)
		return show_diff(args, &a->rows, &b->rows, err);
	if (a->rows.count || b->rows.count || args->operands == 1)
		return qc_bad_input(
			err,
			"'%s' is counters, of which diff needs one reading in each of two files; qcycles doctor reads any number from one",
			args->operand[!!a->rows.count]);
	if (args->option[OPT_THRESHOLD])
		return qc_bad_input(
			err,
			"two readings of counters make one measurement, and --threshold needs two; leave it out");
	return diff_counters(args, &a->text, &b->text, err);
}

static int run_diff(const struct arguments *args, struct qc_error *err)
{
	struct input inputs[2] = {};
	int ret = 0, i;

	if (args->operands == 1 && args->option[OPT_THRESHOLD])
		return qc_bad_input(err, "--threshold needs two files; use: qcycles diff A B");
	for (i = 0; !ret && i < (int)args->operands; i++)
		ret = read_input(&inputs[i], args->operand[i], err);
	if (!ret)
		ret = diff_inputs(args, &inputs[0], &inputs[1], err);
	for (i = 0; i < 2; i++) {
		qc_rows_free(&inputs[i].rows);
		qc_transcript_free(&inputs[i].text);
	}
	return ret;
}

COMMAND(diff) = {
	.name = "diff",
	.operands = "A [B]",
	.summary = "Set two measurements against each other, or show one",
	.details =
		"Each is a recording, a saved row or the output of compare --json.\n"
		"Or both are counters, as from ethtool -S, ip -s link or netstat -su, the earlier first.\n"
		"A file named - is standard input.",
	.options = {
		[OPT_THRESHOLD] = { "threshold", 0, "PCT",
				    "exit with 1 if B is worse than A by more than PCT percent",
				    0, 1e6 },
	},
	.min_operands = 1,
	.max_operands = 2,
	.run = run_diff,
};
