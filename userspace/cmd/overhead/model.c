// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "cmd/overhead/model.h"
#include "record/figures/fair.h"
#include "record/files/recording.h"
#include "record/json/codec.h"

const char *const qc_side_names[] = { "off", "on" };

/* The 97.5% point of Student's t. Past the table, its series is within 0.1%. */
static double student(unsigned int freedom)
{
	static const double table[] = { 12.706, 4.303, 3.182, 2.776, 2.571,
					2.447,	2.365, 2.306, 2.262, 2.228 };
	double n = freedom;

	if (freedom && freedom <= QC_ARRAY_SIZE(table))
		return table[freedom - 1];
	return 1.96 + 2.372 / n + 2.823 / (n * n);
}

/* A handler that comes with the module is the point, and not a flaw. */
static const char *find_caveat(const struct qc_overhead *overhead)
{
	struct qc_row off = overhead->row[QC_OFF], on = overhead->row[QC_ON];

	off.handler[0] = '\0';
	on.handler[0] = '\0';
	return qc_not_comparable(&off, &on);
}

/* The runs of a pair are neighbours, so that a drift falls out of it. */
struct qc_difference qc_overhead_difference(const struct qc_overhead *overhead)
{
	const double *off = overhead->cycles[QC_OFF], *on = overhead->cycles[QC_ON];
	struct qc_difference result = { .caveat = find_caveat(overhead) };
	unsigned int i, pairs = overhead->pairs;
	double squares = 0, margin;

	for (i = 0; i < pairs; i++) {
		result.mean[QC_OFF] += off[i] / pairs;
		result.mean[QC_ON] += on[i] / pairs;
	}
	result.cycles = result.mean[QC_ON] - result.mean[QC_OFF];
	for (i = 0; i < pairs; i++)
		squares += pow(on[i] - off[i] - result.cycles, 2);
	margin = student(pairs - 1) * sqrt(squares / (pairs - 1) / pairs);
	result.low = result.cycles - margin;
	result.high = result.cycles + margin;
	result.percent = qc_no_figure("the cost to divide by is 0");
	if (result.mean[QC_OFF] > 0)
		result.percent = qc_figure(100 * result.cycles / result.mean[QC_OFF]);
	if (result.low <= 0 && result.high >= 0)
		result.why_none = "the interval includes 0";
	else if (result.percent.measured && fabs(result.percent.x) < QC_LEAST_PERCENT)
		result.why_none = qc_intern("it is under %g%%", QC_LEAST_PERCENT);
	return result;
}

void qc_overhead_free(struct qc_overhead *overhead)
{
	qc_row_free(&overhead->row[QC_OFF]);
	qc_row_free(&overhead->row[QC_ON]);
}

static json_t *difference_json(const struct qc_difference *difference)
{
	json_t *json = json_pack("{sb,so,so,so,si,ss?}", "measurable", !difference->why_none,
				 "cycles_per_packet", qc_json_number(difference->cycles), "low",
				 qc_json_number(difference->low), "high",
				 qc_json_number(difference->high), "confidence_percent",
				 QC_CONFIDENCE_PERCENT, "caveat", difference->caveat);

	qc_put_figure(json, "percent", difference->percent);
	return json;
}

static json_t *side_json(const struct qc_overhead *overhead, enum qc_side side, double mean)
{
	json_t *runs = json_array();
	unsigned int i;

	for (i = 0; i < overhead->pairs; i++)
		qc_json_append(runs, qc_json_number(overhead->cycles[side][i]));
	return json_pack("{so,so,s[o]}", "cycles_per_packet", qc_json_number(mean), "runs", runs,
			 "paths", qc_row_json(&overhead->row[side]));
}

json_t *qc_overhead_json(const struct qc_overhead *overhead)
{
	struct qc_difference difference = qc_overhead_difference(overhead);
	const struct qc_machine *machine = &overhead->row[QC_OFF].machine;
	bool module = overhead->module[0];
	json_t *json = json_pack("{si,ss,ss,ss?,ss?,so}", "format", QC_FORMAT, "type", "overhead",
				 "environment", qc_environment_names[machine->environment],
				 "module", module ? overhead->module : NULL, "parameters",
				 module ? overhead->parameters : NULL, "difference",
				 difference_json(&difference));
	unsigned int side;

	qc_put_figure(json, "module_bytes", overhead->module_bytes);
	qc_put_figure(json, "kernel_bytes", overhead->kernel_bytes);
	for (side = 0; side < QC_NR_SIDES; side++)
		qc_json_put(json, qc_side_names[side],
			    side_json(overhead, side, difference.mean[side]));
	return json;
}

static void get_side(struct qc_overhead *overhead, enum qc_side side, const json_t *json,
		     const char **bad)
{
	json_t *runs = qc_json_get(json, "runs", JSON_ARRAY, bad), *run;
	size_t i, count = json_array_size(runs);
	struct qc_rows rows = {};

	if (count < 2 || count > QC_MAX_PAIRS || (side == QC_ON && count != overhead->pairs)) {
		qc_json_refuse(bad, "runs");
		return;
	}
	overhead->pairs = count;
	json_array_foreach(runs, i, run) {
		overhead->cycles[side][i] = json_number_value(run);
		if (!json_is_number(run) || overhead->cycles[side][i] < 0 ||
		    overhead->cycles[side][i] > (double)INT64_MAX)
			qc_json_refuse(bad, "runs");
	}
	qc_get_rows(&rows, json, bad);
	if (rows.count == 1) {
		overhead->row[side] = rows.row[0];
		overhead->row[side].saved = false;
		return;
	}
	qc_json_refuse(bad, "paths");
	qc_rows_free(&rows);
}

void qc_get_overhead(struct qc_overhead *overhead, const json_t *json, const char **bad)
{
	unsigned int side;

	QC_TEXT_SET(overhead->module, qc_json_text(json, "module"));
	QC_TEXT_SET(overhead->parameters, qc_json_text(json, "parameters"));
	overhead->module_bytes = qc_get_figure(json, "module_bytes", bad);
	overhead->kernel_bytes = qc_get_figure(json, "kernel_bytes", bad);
	for (side = 0; side < QC_NR_SIDES; side++)
		get_side(overhead, side, qc_json_get(json, qc_side_names[side], JSON_OBJECT, bad),
			 bad);
}
