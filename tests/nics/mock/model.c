// SPDX-License-Identifier: GPL-2.0
/* What each counter stands at. The mock has a clock of its own: that of the last event. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock.h"

#define MAX_LINES 256

static struct event {
	uint64_t ms;
	char name[32];
	uint64_t count;
} events[MAX_LINES];
static unsigned int nr_events;

static FILE *open_named(const char *variable)
{
	FILE *file = fopen(getenv(variable) ?: "", "re");

	if (!file) {
		perror(variable);
		abort();
	}
	return file;
}

static void read_events(void)
{
	FILE *file = open_named("MOCK_EVENTS");
	char ms[24], count[24];

	for (nr_events = 0; nr_events < MAX_LINES; nr_events++) {
		struct event *event = &events[nr_events];

		if (fscanf(file, "%23s %31s %23s", ms, event->name, count) < 3)
			break;
		event->ms = strtoull(ms, NULL, 10);
		event->count = strtoull(count, NULL, 10);
	}
	fclose(file);
}

/* A number, an event, or "EVENT@MS" for one that is fetched only every MS. */
static uint64_t term_value(const char *term)
{
	uint64_t now = nr_events ? events[nr_events - 1].ms : 0, sum = 0;
	size_t length = strcspn(term, "@");

	if (isdigit((unsigned char)*term))
		return strtoull(term, NULL, 10);
	if (term[length])
		now -= now % strtoull(term + length + 1, NULL, 10);
	for (const struct event *event = events; event < events + nr_events; event++)
		if (event->ms <= now && !strncmp(event->name, term, length) && !event->name[length])
			sum += event->count;
	return sum;
}

static bool parse_line(struct mock_line *line, char *text)
{
	char *sum = strstr(text, " = "), *term;

	line->value = 0;
	if (sum) {
		*sum = '\0';
		for (sum += 3; (term = strsep(&sum, " +\n"));)
			line->value += *term ? term_value(term) : 0;
	}
	return *text != '#' && sscanf(text, "%15s %63[^\n]", line->kind, line->name) == 2;
}

const struct mock_line *mock_read(void)
{
	static struct mock_line lines[MAX_LINES + 1];
	FILE *file = open_named("MOCK_NIC");
	unsigned int count = 0;
	char text[512];

	read_events();
	while (count < MAX_LINES && fgets(text, sizeof(text), file))
		count += parse_line(&lines[count], text);
	lines[count].kind[0] = '\0';
	fclose(file);
	return lines;
}

const struct mock_line *mock_find(const struct mock_line *line, const char *kind)
{
	for (; *line->kind; line++)
		if (!strcmp(line->kind, kind))
			return line;
	return NULL;
}
