// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cpus.h"

#define BLANKS " \t\n"
#define HEX_DIGITS "0123456789abcdef"

/* Returns what follows the number, or NULL if there is no number. */
static const char *parse_cpu(const char *text, unsigned long *cpu)
{
	char *end;

	text += strspn(text, BLANKS);
	if (!isdigit((unsigned char)*text))
		return NULL;
	*cpu = strtoul(text, &end, 10);
	return end + strspn(end, BLANKS);
}

bool cpus_parse_list(const char *text, cpu_set_t *cpus)
{
	unsigned long first = 0, last;

	CPU_ZERO(cpus);
	do {
		text = parse_cpu(text, &first);
		last = first;
		if (text && *text == '-')
			text = parse_cpu(text + 1, &last);
		if (!text || last < first)
			return false;
		for (; first <= last && first < CPU_SETSIZE; first++)
			CPU_SET(first, cpus);
	} while (*text++ == ',');
	return !text[-1];
}

bool cpus_parse_mask(const char *text, cpu_set_t *cpus)
{
	size_t len;

	CPU_ZERO(cpus);
	if (!strncasecmp(text, "0x", 2))
		text += 2;
	len = strlen(text);
	for (size_t cpu = 0; cpu < 4 * len; cpu++) {
		unsigned char digit = text[len - 1 - cpu / 4];

		if (!isxdigit(digit))
			return false;
		if ((strchr(HEX_DIGITS, tolower(digit)) - HEX_DIGITS) >> cpu % 4 & 1)
			CPU_SET(cpu, cpus);
	}
	return len > 0;
}

void cpus_format_list(const cpu_set_t *cpus, char text[CPUS_TEXT_SIZE])
{
	size_t len = 0;

	*text = '\0';
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		int first = cpu;

		if (!CPU_ISSET(cpu, cpus))
			continue;
		while (CPU_ISSET(cpu + 1, cpus))
			cpu++;
		len += sprintf(text + len, "%s%d", len ? "," : "", first);
		if (cpu > first)
			len += sprintf(text + len, "-%d", cpu);
	}
}

void cpus_format_mask(const cpu_set_t *cpus, char text[CPUS_TEXT_SIZE])
{
	size_t len = 0;

	for (int base = CPU_SETSIZE - 4; base >= 0; base -= 4) {
		int digit = 0;

		for (int bit = 0; bit < 4; bit++)
			digit |= !!CPU_ISSET(base + bit, cpus) << bit;
		if (digit || len || !base)
			text[len++] = HEX_DIGITS[digit];
	}
	text[len] = '\0';
}

static bool read_isolated(cpu_set_t *cpus)
{
	char text[CPUS_TEXT_SIZE];

	qc_file_read("/sys/devices/system/cpu/isolated", text, sizeof(text));
	return cpus_parse_list(text, cpus);
}

/*
 * No process inherits the CPUs of isolcpus=, yet they are the very ones to poll
 * on. Asking for them shows which are online and in our cpuset.
 */
void cpus_usable(cpu_set_t *cpus)
{
	cpu_set_t inherited, wanted;

	CPU_ZERO(&inherited);
	sched_getaffinity(0, sizeof(inherited), &inherited);
	*cpus = inherited;
	if (!read_isolated(&wanted))
		return;

	CPU_OR(&wanted, &wanted, &inherited);
	if (!sched_setaffinity(0, sizeof(wanted), &wanted))
		sched_getaffinity(0, sizeof(*cpus), cpus);
	sched_setaffinity(0, sizeof(inherited), &inherited);
}
