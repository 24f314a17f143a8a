// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "out/metrics.h"

static void announce(struct qc_metric *metric)
{
	const char *suffix = strrchr(metric->name, '_');

	fprintf(metric->out, "# HELP qcycles_%s %s\n# TYPE qcycles_%s %s\n", metric->name,
		metric->help, metric->name,
		suffix && !strcmp(suffix, "_total") ? "counter" : "gauge");
	metric->announced = true;
}

/* The record's text is valid UTF-8 and has no line ends. */
static void put_label(FILE *out, char before, const char *name, const char *value)
{
	fprintf(out, "%c%s=\"", before, name);
	for (; *value; value++) {
		if (*value == '\\' || *value == '"')
			fputc('\\', out);
		fputc(*value, out);
	}
	fputc('"', out);
}

static void begin_sample(struct qc_metric *metric, const char *const *labels)
{
	if (!metric->announced)
		announce(metric);
	fprintf(metric->out, "qcycles_%s", metric->name);
	put_label(metric->out, '{', "interface", metric->interface);
	for (; *labels; labels += 2)
		if (labels[1] && *labels[1])
			put_label(metric->out, ',', labels[0], labels[1]);
	fputs("} ", metric->out);
}

void qc_metric_count(struct qc_metric *metric, const char *const *labels, struct qc_value value)
{
	if (!value.measured)
		return;
	begin_sample(metric, labels);
	fprintf(metric->out, "%" PRIu64 "\n", value.n);
}

void qc_metric_figure(struct qc_metric *metric, const char *const *labels, struct qc_figure figure)
{
	if (!figure.measured)
		return;
	begin_sample(metric, labels);
	fprintf(metric->out, "%.7g\n", figure.x);
}

const char *qc_digits(char text[24], u64 n)
{
	snprintf(text, 24, "%" PRIu64, n);
	return text;
}
