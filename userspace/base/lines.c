// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "base/lines.h"

#define BYTE_ORDER_MARK 0xfeff
#define CAPTURE \
	"a packet capture, which holds no cycle counts; replay it with qcycles compare --traffic"
#define PACKED "compressed; unpack it first"

static const struct {
	const char *magic;
	const char *what;
} binaries[] = {
	{ "\xd4\xc3\xb2\xa1", CAPTURE }, { "\xa1\xb2\xc3\xd4", CAPTURE },
	{ "\x4d\x3c\xb2\xa1", CAPTURE }, { "\xa1\xb2\x3c\x4d", CAPTURE },
	{ "\x0a\x0d\x0d\x0a", CAPTURE }, { "\x1f\x8b", PACKED },
	{ "\x28\xb5\x2f\xfd", PACKED },	 { "\xfd\x37\x7a\x58", PACKED },
	{ "PK\x03\x04", PACKED },
};

static bool starts_with(const struct qc_lines *lines, const char *magic)
{
	return lines->head_size >= strlen(magic) && !memcmp(lines->head, magic, strlen(magic));
}

static void find_encoding(struct qc_lines *lines)
{
	const u8 *head = lines->head;

	if (starts_with(lines, "\xef\xbb\xbf"))
		lines->head_at = 3;
	else if (lines->head_size < 2)
		return;
	else if (starts_with(lines, "\xff\xfe") || (head[0] && !head[1]))
		lines->encoding = QC_UTF16_LE;
	else if (starts_with(lines, "\xfe\xff") || (!head[0] && head[1]))
		lines->encoding = QC_UTF16_BE;
}

static int cannot_read(const struct qc_lines *lines, struct qc_error *err)
{
	if (errno == EISDIR)
		return qc_bad_input(err, "'%s' is a directory; name a file in it", lines->name);
	return qc_bad_input(err, "cannot read '%s': %m; check its name and permissions",
			    lines->name);
}

static int read_head(struct qc_lines *lines, struct qc_error *err)
{
	size_t i;

	lines->head_size = fread(lines->head, 1, sizeof(lines->head), lines->file);
	if (ferror(lines->file))
		return cannot_read(lines, err);
	for (i = 0; i < QC_ARRAY_SIZE(binaries); i++)
		if (starts_with(lines, binaries[i].magic))
			return qc_bad_input(err, "'%s' is %s", lines->name, binaries[i].what);
	find_encoding(lines);
	return 0;
}

int qc_lines_open(struct qc_lines *lines, const char *path, struct qc_error *err)
{
	*lines = (struct qc_lines){ .name = path };
	errno = 0;
	lines->file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	if (!lines->file)
		return cannot_read(lines, err);
	if (read_head(lines, err)) {
		qc_lines_close(lines);
		return -1;
	}
	return 0;
}

static int next_byte(struct qc_lines *lines)
{
	int byte;

	if (lines->max_bytes && lines->bytes > lines->max_bytes)
		return EOF;
	byte = lines->head_at < lines->head_size ? lines->head[lines->head_at++] :
						   getc_unlocked(lines->file);
	lines->bytes += byte != EOF;
	return byte;
}

/* A byte of UTF-8 or a unit of UTF-16, or EOF. */
static int next_unit(struct qc_lines *lines)
{
	int first = next_byte(lines), second;

	if (lines->encoding == QC_UTF8 || first == EOF)
		return first;
	second = next_byte(lines);
	if (second == EOF)
		return EOF;
	return lines->encoding == QC_UTF16_LE ? second << 8 | first : first << 8 | second;
}

/* Needs room for four bytes. */
static void append(struct qc_lines *lines, int code)
{
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	if (lines->encoding == QC_UTF8 || !more) {
		lines->text[lines->length++] = (char)code;
		return;
	}
	lines->text[lines->length++] = (char)(0xff80 >> more | code >> 6 * more);
	while (more--)
		lines->text[lines->length++] = (char)(0x80 | (code >> 6 * more & 0x3f));
}

static int next_code(struct qc_lines *lines)
{
	int high = next_unit(lines), low;

	if (high < 0xd800 || high >= 0xdc00)
		return high;
	low = next_unit(lines);
	if (low == EOF)
		return EOF;
	return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

static int make_room(struct qc_lines *lines, struct qc_error *err)
{
	size_t capacity = lines->capacity ? 2 * lines->capacity : 4096;
	char *text;

	if (lines->length + 5 <= lines->capacity)
		return 0;
	if (capacity > QC_MAX_LINE)
		return qc_bad_input(
			err,
			"'%s' line %lu is longer than the limit of %d MiB; give a file that qcycles wrote",
			lines->name, lines->number, QC_MAX_LINE_MIB);
	text = realloc(lines->text, capacity);
	if (!text)
		return qc_no_memory(err);
	lines->text = text;
	lines->capacity = capacity;
	return 0;
}

static bool is_padding(int code)
{
	return code == ' ' || code == '\t' || code == BYTE_ORDER_MARK;
}

/* A NUL ends the text: a crash can leave a file's last blocks zeroed. */
static int read_line(struct qc_lines *lines, struct qc_error *err)
{
	int code = next_code(lines);

	if (lines->after_cr && code == '\n')
		code = next_code(lines);
	lines->length = 0;
	lines->number++;
	for (; code > 0 && code != '\n' && code != '\r'; code = next_code(lines)) {
		if (!lines->length && is_padding(code))
			continue;
		if (make_room(lines, err))
			return -1;
		append(lines, code);
	}
	lines->after_cr = code == '\r';
	lines->ended = code <= 0;
	lines->hit_nul = !code;
	return ferror(lines->file) ? cannot_read(lines, err) : 0;
}

/* Under nohup or "2>&1", messages land between the lines of a recording. */
static bool is_stray(const struct qc_lines *lines)
{
	static const char *const starts[] = { "```", "qcycles: ", "nohup: " };
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(starts); i++)
		if (lines->length >= strlen(starts[i]) &&
		    !memcmp(lines->text, starts[i], strlen(starts[i])))
			return true;
	return false;
}

int qc_lines_next(struct qc_lines *lines, struct qc_error *err)
{
	/* What was made of the line before may lack a part. */
	if (qc_check_memory(err))
		return -1;
	do {
		if (lines->ended)
			return 0;
		if (read_line(lines, err))
			return -1;
	} while (!lines->length || is_stray(lines));
	lines->text[lines->length] = '\0';
	return 1;
}

void qc_lines_close(struct qc_lines *lines)
{
	if (lines->file != stdin)
		fclose(lines->file);
	free(lines->text);
}
