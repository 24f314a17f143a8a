// SPDX-License-Identifier: GPL-2.0
/* From lines to readings. */
#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "source/text/scanner.h"

void qc_scan_close(struct qc_scanner *scan)
{
	struct qc_text_series *reading = &scan->reading;
	unsigned int i;

	/* A unified diff shows some lines that did not change. */
	for (i = 0; reading->diffed && i < reading->count; i++)
		reading->tally[i].twice = !reading->tally[i].before;
	if (!scan->failed && (reading->count || reading->kind == QC_TEXT_SETTINGS))
		scan->failed = qc_transcript_join(scan->transcript, reading, scan->err);
	qc_text_series_free(reading);
}

struct qc_text_series *qc_scan_open(struct qc_scanner *scan, enum qc_text_series_kind kind,
				    const char *port)
{
	struct qc_context *context = &scan->context;
	struct qc_text_series *reading = &scan->reading;

	if (reading->readings && reading->kind == kind && (!port || !strcmp(port, reading->port)))
		return reading;
	qc_scan_close(scan);
	if (!port && kind <= QC_TEXT_SETTINGS && context->next_port < context->nr_ports)
		port = context->port[context->next_port++];
	*reading = (struct qc_text_series){ .kind = kind,
					    .machine = scan->machine,
					    .readings = 1,
					    .depth = scan->depth,
					    .clock = scan->clock,
					    .period = context->period,
					    .apart = context->apart,
					    .zeros_hidden = context->zeros_hidden };
	QC_TEXT_SET(reading->port, port ?: "");
	context->continued = false;
	return reading;
}

/* A loop prints the same lines again and again, with nothing between. */
static void reopen(struct qc_scanner *scan)
{
	struct qc_text_series was = scan->reading, *reading;
	bool self_named = was.kind == QC_TEXT_LINK || *was.driver;

	qc_scan_close(scan);
	reading = qc_scan_open(scan, was.kind, self_named ? was.port : NULL);
	QC_TEXT_SET(reading->driver, was.driver);
	reading->cpus = was.cpus;
	reading->stacked = was.stacked;
	reading->cpus_guessed = was.cpus_guessed;
}

static void add(struct qc_scanner *scan, const char *name, const u64 *values, unsigned int width)
{
	struct qc_text_series *reading = &scan->reading;
	struct qc_text_tally *tally;

	if (scan->failed)
		return;
	if (reading->count == QC_MAX_STATS) {
		scan->failed = qc_bad_input(
			scan->err,
			"'%s' has more than the limit of %d counters in a reading; give one machine's",
			scan->lines->name, QC_MAX_STATS);
		return;
	}
	tally = qc_text_series_add(reading, name, values, width);
	if (tally)
		tally->before = scan->before;
	else
		scan->failed = qc_no_memory(scan->err);
}

static void pair(struct qc_scanner *scan, struct qc_text_tally *tally, const u64 *values,
		 unsigned int width)
{
	struct qc_text_series *reading = &scan->reading;

	qc_tally_advance(reading, tally, values, width);
	reading->diffed = true;
	reading->readings = 2;
	reading->seconds = reading->period ?: -1;
}

void qc_scan_put(struct qc_scanner *scan, const char *name, const u64 *values, unsigned int width)
{
	struct qc_text_series *reading = &scan->reading;
	struct qc_text_tally *tally = qc_text_series_find(reading, name);
	bool interrupted = scan->interrupted;

	scan->interrupted = false;
	if (tally && tally->before && !scan->before) {
		pair(scan, tally, values, width);
		return;
	}
	/* Some drivers list a name twice. */
	if (tally && tally != reading->tally && !interrupted && reading->whole)
		return;
	if (tally)
		reopen(scan);
	add(scan, name, values, width);
}

void qc_scan_sum(struct qc_scanner *scan, const char *name, const u64 *values, unsigned int width)
{
	struct qc_text_tally *tally = qc_text_series_find(&scan->reading, name);
	unsigned int i;

	for (i = 0; tally && i < width; i++)
		tally->last[i] += values[i];
	if (!tally)
		add(scan, name, values, width);
}

/* "6c6", "48,50c48,50" or "@@ -6 +6 @@". */
static bool is_hunk(const char *line)
{
	size_t left = strspn(line, QC_DIGITS ",");

	if (qc_after(line, "@@ -"))
		return true;
	return left && line[left] && strchr("acd", line[left]) && isdigit((u8)line[left + 1]) &&
	       !line[left + 1 + strspn(line + left + 1, QC_DIGITS ",")];
}

/* diff's own ">" is taken for quoting, which does no harm: "<" marks the pairs. */
static char *unquote(struct qc_scanner *scan, char *line)
{
	char *end = line + strlen(line);

	while (end > line && strchr(QC_BLANKS "`\"|", end[-1]))
		*--end = '\0';
	if (end - line > 3 && !strcmp(end - 3, "=20"))
		end[-3] = '\0';
	for (scan->depth = 0; *line && strchr(QC_BLANKS ">|`\"", *line); line++)
		scan->depth += *line == '>';
	scan->before = (*line == '<' || *line == '-') && isblank((u8)line[1]);
	if (*line && strchr("<-+*", *line) && isblank((u8)line[1]))
		line += 1 + strspn(line + 1, QC_BLANKS);
	return line;
}

/* Where the sender left lines out, and diff's own lines. */
static bool is_filler(const char *line)
{
	static const char *const words[] = { "snip", "SNIP", "cut", "…" };
	const char *marks = QC_BLANKS ".-[]<>()";
	size_t i;

	line += strspn(line, marks);
	for (i = 0; i < QC_ARRAY_SIZE(words); i++)
		line = qc_after(line, words[i]) ?: line;
	return !line[strspn(line, marks)];
}

static bool (*const readers[])(struct qc_scanner *scan, const char *line) = {
	qc_read_cpu_row, qc_read_vmstat, qc_read_link,	qc_read_settings, qc_read_counters,
	qc_read_mpstat,	 qc_read_perf,	 qc_read_mbufs, qc_read_sockets,
};

static void read_line(struct qc_scanner *scan, const char *line)
{
	size_t i;

	if (qc_read_softnet(scan, line)) {
		scan->understood = true;
		return;
	}
	if (is_hunk(line) || is_filler(line))
		return;
	qc_end_softnet(scan);
	for (i = 0; i < QC_ARRAY_SIZE(readers); i++) {
		if (readers[i](scan, line)) {
			scan->understood = true;
			return;
		}
	}
	scan->interrupted = true;
	qc_read_context(scan, line);
}

static int too_large(const struct qc_lines *lines, struct qc_error *err)
{
	return qc_bad_input(err, "'%s' is over the limit of %d MiB; give only the counters",
			    lines->name, QC_MAX_PASTE_MIB);
}

int qc_transcript_admit(const struct qc_lines *lines, struct qc_error *err)
{
	struct stat file;

	if (lines->bytes > QC_MAX_PASTE_BYTES ||
	    (!fstat(fileno(lines->file), &file) && S_ISREG(file.st_mode) &&
	     (u64)file.st_size > QC_MAX_PASTE_BYTES))
		return too_large(lines, err);
	return 0;
}

static int read_lines(struct qc_scanner *scan)
{
	struct qc_lines *lines = scan->lines;
	unsigned long previous = lines->number;
	int more = 0;

	lines->max_bytes = QC_MAX_PASTE_BYTES;
	do {
		const char *line;

		qc_paste_plain(lines->text);
		line = unquote(scan, lines->text);
		if (!*line)
			continue;
		scan->spaced = lines->number > previous + 1;
		previous = lines->number;
		read_line(scan, line);
	} while (!scan->failed && (more = qc_lines_next(lines, scan->err)) > 0);
	qc_end_cpu_row(scan);
	qc_end_softnet(scan);
	qc_scan_close(scan);
	return scan->failed ? -1 : more;
}

/* A pipe's size shows only at its end, so it is taken in before it is parsed. */
static int read_pipe(struct qc_scanner *scan)
{
	struct qc_lines *lines = scan->lines;
	FILE *pipe = lines->file;
	char *text = malloc(QC_MAX_PASTE_BYTES + 1);
	size_t size = text ? fread(text, 1, QC_MAX_PASTE_BYTES + 1, pipe) : 0;
	FILE *copy = size && !ferror(pipe) ? fmemopen(text, size, "r") : NULL;
	int ret;

	lines->file = copy ?: pipe;
	if (lines->bytes + size > QC_MAX_PASTE_BYTES)
		ret = too_large(lines, scan->err);
	else if (size && !copy)
		ret = qc_cannot(scan->err, "cannot read '%s': %m; save it to a file", lines->name);
	else
		ret = read_lines(scan);
	lines->file = pipe;
	if (copy)
		fclose(copy);
	free(text);
	return ret;
}

static int check_end(const struct qc_scanner *scan, struct qc_error *err)
{
	const struct qc_lines *lines = scan->lines;

	if (qc_transcript_admit(lines, err))
		return -1;
	if (!scan->understood)
		return qc_bad_input(
			err,
			"'%s' has nothing that doctor knows; it reads recordings, and the output of " QC_KINDS_READ,
			lines->name);
	if (lines->hit_nul)
		return qc_bad_input(
			err,
			"'%s' line %lu has a NUL byte, so the file is damaged; save the output again",
			lines->name, lines->number);
	return 0;
}

int qc_transcript_read(struct qc_transcript *transcript, struct qc_lines *lines,
		       struct qc_error *err)
{
	struct qc_scanner *scan = calloc(1, sizeof(*scan));
	int ret;

	if (!scan)
		return qc_no_memory(err);
	scan->transcript = transcript;
	scan->lines = lines;
	scan->err = err;
	ret = ftello(lines->file) < 0 ? read_pipe(scan) : read_lines(scan);
	ret = ret ?: check_end(scan, err);
	free(scan);
	return ret;
}
