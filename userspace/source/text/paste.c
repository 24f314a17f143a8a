// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "source/text/paste.h"

#define QUOTING " \t>|`\""
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
#define DIGITS "0123456789"

/* What mail, web pages and Markdown make of plain text. None makes it longer. */
static const struct {
	const char *from;
	const char *to;
} disguises[] = {
	{ "\xc2\xa0", " " },	 { "\xe2\x80\xaf", " " }, { "\xe2\x80\x89", " " },
	{ "\xe2\x80\x87", " " }, { "\xe2\x80\x99", "'" }, { "\xe2\x80\x8b", "" },
	{ "\xef\xbb\xbf", "" },	 { "\xa0", " " },	  { "&nbsp;", " " },
	{ "&gt;", ">" },	 { "&lt;", "<" },	  { "=C2=A0", " " },
	{ "<br>", " " },	 { "\\_", "_" },	  { "**", "" },
	{ "\t", " " },
};

/* Writes what @text starts with to *@to, and returns how much that was. */
static size_t undisguise(const char *text, char **to)
{
	size_t i, length;

	/* grep's colours. */
	if (text[0] == '\033' && text[1] == '[') {
		length = 2 + strspn(text + 2, DIGITS ";?");
		return length + !!text[length];
	}
	for (i = 0; i < QC_ARRAY_SIZE(disguises); i++) {
		if (*text != *disguises[i].from)
			continue;
		length = strlen(disguises[i].from);
		if (strncmp(text, disguises[i].from, length))
			continue;
		if (*disguises[i].to)
			*(*to)++ = *disguises[i].to;
		return length;
	}
	*(*to)++ = *text;
	return 1;
}

void qc_paste_plain(char *text)
{
	char *to = text;

	while (*text) {
		if (*text == ' ' || isalnum((unsigned char)*text))
			*to++ = *text++;
		else
			text += undisguise(text, &to);
	}
	*to = '\0';
}

/* Counters are whole, so a mark before exactly three digits groups thousands. */
const char *qc_paste_number(const char *text, const char *marks, u64 *number)
{
	size_t run = strspn(text, DIGITS), length = 0;
	char digits[24];
	bool grouped = run <= 3;

	while (run) {
		if (length + run >= sizeof(digits))
			return NULL;
		memcpy(digits + length, text, run);
		length += run;
		text += run;
		run = grouped && *text && strchr(marks, *text) && strspn(text + 1, DIGITS) == 3 ?
			      3 :
			      0;
		text += run > 0;
	}
	digits[length] = '\0';
	return qc_parse_u64(digits, 10, number) ? text : NULL;
}

static bool parse_number(const char *text, u64 *number)
{
	text = qc_paste_number(text, QC_THOUSANDS " ", number);
	return text && !text[strspn(text, QUOTING)];
}

static int add_counter(struct qc_paste *paste, const struct qc_lines *lines, const char *name,
		       u64 number, struct qc_error *err)
{
	if (qc_paste_find(paste, name))
		return qc_bad_input(
			err,
			"'%s' line %lu has %s a second time; put each reading of each port in a file of its own",
			lines->name, lines->number, name);
	if (paste->counters.count == QC_MAX_STATS)
		return qc_bad_input(err,
				    "'%s' has more than the limit of %d counters; save one port's",
				    lines->name, QC_MAX_STATS);
	if (!qc_stats_add(&paste->counters, name, number) ||
	    json_object_set_new(paste->index, name, json_integer(paste->counters.count - 1)))
		return qc_no_memory(err);
	return 0;
}

/* A counter's name has a dot or an underscore, which keeps out "Date: 2026". */
static int read_line(struct qc_paste *paste, const struct qc_lines *lines, struct qc_error *err)
{
	char *name = lines->text + strspn(lines->text, QUOTING);
	char *end = name + strspn(name, NAME_BYTES);
	char *value = end + strspn(end, " \t");
	u64 number;

	if (end - name >= QC_NAME_SIZE || (*value != ':' && *value != '='))
		return 0;
	value += 1 + strspn(value + 1, " \t");
	*end = '\0';
	if (!strpbrk(name, "._"))
		return 0;
	if (parse_number(value, &number))
		return add_counter(paste, lines, name, number, err);
	/* Histograms, firmware versions and sysctl's "%parent" are no counters. */
	if (!strstr(name, "q_cycles") || strstr(name, "histograms") ||
	    isalpha((unsigned char)*value))
		return 0;
	return qc_bad_input(err, "'%s' line %lu: %s is '%.32s', not a count; save the output again",
			    lines->name, lines->number, name, value);
}

int qc_paste_read(struct qc_paste *paste, struct qc_lines *lines, struct qc_error *err)
{
	size_t total = 0;
	int more;

	paste->index = json_object();
	do {
		total += lines->length + 1;
		if (total > (size_t)QC_MAX_PASTE_MIB << 20)
			return qc_bad_input(err,
					    "'%s' is over the limit of %d MiB; save only the counters",
					    lines->name, QC_MAX_PASTE_MIB);
		paste->lines++;
		qc_paste_plain(lines->text);
		if (read_line(paste, lines, err))
			return -1;
	} while ((more = qc_lines_next(lines, err)) > 0);
	if (!more && lines->hit_nul && paste->counters.count)
		return qc_bad_input(
			err,
			"'%s' line %lu has a NUL byte, so the file is damaged; save the output again",
			lines->name, lines->number);
	return more;
}

const struct qc_stat *qc_paste_find(const struct qc_paste *paste, const char *name)
{
	const json_t *place = json_object_get(paste->index, name);

	return place ? &paste->counters.stat[json_integer_value(place)] : NULL;
}

void qc_paste_free(struct qc_paste *paste)
{
	qc_stats_free(&paste->counters);
	json_decref(paste->index);
	*paste = (struct qc_paste){};
}
