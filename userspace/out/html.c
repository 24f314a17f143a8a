// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/clock.h"
#include "out/html.h"

/* How qc_paragraph() starts a line that goes on from the one before. */
#define HANGING "    "

static void put_text(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

void qc_html(FILE *out, const char *markup, ...)
{
	va_list args;

	va_start(args, markup);
	for (; *markup; markup++) {
		int decimals = 0;

		if (*markup != '%' || *++markup == '%') {
			fputc(*markup, out);
			continue;
		}
		if (*markup == '.') {
			decimals = markup[1] - '0';
			markup += 2;
		}
		if (*markup == 's')
			put_text(out, va_arg(args, const char *));
		else if (*markup == 'u')
			fprintf(out, "%u", va_arg(args, unsigned int));
		else
			fprintf(out, "%.*f", decimals, va_arg(args, double));
	}
	va_end(args);
}

struct qc_word qc_word(const char *format, ...)
{
	struct qc_word word;
	va_list args;

	va_start(args, format);
	vsnprintf(word.text, sizeof(word.text), format, args);
	va_end(args);
	qc_text_clean(word.text);
	return word;
}

struct qc_word qc_grouped(double x, int decimals)
{
	struct qc_word word = {};
	char digits[sizeof(word.text) / 2], *to = word.text;
	size_t whole, i;

	snprintf(digits, sizeof(digits), "%.*f", decimals, x);
	whole = strspn(digits, "0123456789");
	for (i = 0; digits[i]; i++) {
		if (i && i < whole && (whole - i) % 3 == 0)
			*to++ = ',';
		*to++ = digits[i];
	}
	return word;
}

struct qc_word qc_figure_word(struct qc_figure figure, int decimals)
{
	return figure.measured ? qc_grouped(figure.x, decimals) : qc_word("-");
}

struct qc_word qc_brief(double x)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T" };
	size_t i = 0;

	for (; x >= 999.5 && i + 1 < QC_ARRAY_SIZE(prefixes); i++)
		x /= 1000;
	return qc_word("%.3g%s", x, prefixes[i]);
}

struct qc_word qc_duration(u64 ns)
{
	double seconds = qc_seconds(ns);

	if (seconds < 0.9995)
		return qc_word("%.3g ms", seconds * 1000);
	if (seconds < 120)
		return qc_word("%.3g s", seconds);
	if (seconds < 7200)
		return qc_word("%.3g min", seconds / 60);
	return qc_word("%.1f h", seconds / 3600);
}

struct qc_word qc_date(u64 time_ns)
{
	time_t when = (time_t)(time_ns / QC_SEC);
	struct qc_word word;
	struct tm tm;

	strftime(word.text, sizeof(word.text), "%F %T UTC", gmtime_r(&when, &tm));
	return word;
}

int qc_notes_begin(struct qc_notes *notes)
{
	*notes = (struct qc_notes){};
	notes->out = open_memstream(&notes->text, &notes->size);
	return notes->out ? 0 : -1;
}

static void put_items(FILE *page, char *text)
{
	const char *line;

	qc_html(page, "<ul class=\"notes\">");
	while ((line = strsep(&text, "\n"))) {
		if (!strncmp(line, HANGING, strlen(HANGING)))
			qc_html(page, " %s", line + strlen(HANGING));
		else if (*line)
			qc_html(page, "\n<li>%s", line);
	}
	qc_html(page, "</ul>\n");
}

int qc_notes_end(struct qc_notes *notes, FILE *page)
{
	bool cut = ferror(notes->out);
	int ret = fclose(notes->out) || cut || !notes->text ? -1 : 0;

	if (!ret && notes->size)
		put_items(page, notes->text);
	free(notes->text);
	return ret;
}
