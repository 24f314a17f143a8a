// SPDX-License-Identifier: GPL-2.0
/* The output of the ethtool options that doctor asks for, besides -S. */
#include "source/text/scanner.h"

static const struct {
	const char *text;
	char option;
} headings[] = {
	{ "Ring parameters for ", 'g' },    { "Channel parameters for ", 'l' },
	{ "Pause parameters for ", 'a' },   { "Coalesce parameters for ", 'c' },
	{ "UDP over IPV4 flows use", 'n' },
};

/* A card has receive queues of two sorts, which add up. */
static const struct {
	char option;
	const char *label;
	const char *name;
	const char *maximum;
} fields[] = {
	{ 'g', "RX:", "rx_ring", "rx_ring_max" },
	{ 'l', "RX:", "rx_queues", "rx_queues_max" },
	{ 'l', "Combined:", "rx_queues", "rx_queues_max" },
	{ 'a', "RX:", "rx_pause", NULL },
	{ 'a', "TX:", "tx_pause", NULL },
	{ 'c', "rx-usecs:", "rx_usecs", NULL },
	{ 'c', "rx-frames:", "rx_frames", NULL },
	{ 'c', "Adaptive RX:", "adaptive_rx", NULL },
};

static bool read_heading(struct qc_scanner *scan, const char *line)
{
	char port[QC_NAME_SIZE];
	const char *rest;
	u64 no = 0;
	size_t i;

	for (i = 0; i < QC_ARRAY_SIZE(headings); i++) {
		rest = qc_after(line, headings[i].text);
		if (!rest)
			continue;
		qc_next_word(&rest, port);
		port[strcspn(port, ":")] = '\0';
		scan->section = headings[i].option;
		scan->maximums = false;
		qc_scan_close(scan);
		qc_scan_open(scan, QC_TEXT_SETTINGS, scan->section == 'n' ? NULL : port);
		if (scan->section == 'n')
			qc_scan_sum(scan, "hash_udp4_ports", &no, 1);
		return true;
	}
	return false;
}

static bool read_field(struct qc_scanner *scan, const char *line)
{
	char word[QC_NAME_SIZE];
	const char *rest;
	u64 n = 1;
	size_t i;

	if (scan->section == 'n' && qc_after(line, "L4 bytes 0")) {
		qc_scan_sum(scan, "hash_udp4_ports", &n, 1);
		return true;
	}
	for (i = 0; i < QC_ARRAY_SIZE(fields); i++) {
		rest = qc_after(line, fields[i].label);
		if (fields[i].option != scan->section || !rest)
			continue;
		qc_next_word(&rest, word);
		n = !strcmp(word, "on");
		if (n || !strcmp(word, "off") || qc_word_number(word, &n))
			qc_scan_sum(scan,
				    scan->maximums && fields[i].maximum ? fields[i].maximum :
									  fields[i].name,
				    &n, 1);
		return true;
	}
	return false;
}

static bool read_identity(struct qc_scanner *scan, const char *line)
{
	const char *driver = qc_after(line, "driver: ");
	const char *bus = qc_after(line, "bus-info: ");
	char word[QC_NAME_SIZE];

	/* Alone, the word "driver" may come from anywhere. */
	if (driver && qc_next_word(&driver, word) && !*driver) {
		qc_scan_close(scan);
		QC_TEXT_SET(qc_scan_open(scan, QC_TEXT_SETTINGS, NULL)->driver, word);
		scan->section = 'i';
		return *scan->reading.port;
	}
	if (!bus || scan->section != 'i')
		return false;
	QC_TEXT_SET(scan->reading.bus, bus);
	return true;
}

bool qc_read_settings(struct qc_scanner *scan, const char *line)
{
	if (scan->reading.kind != QC_TEXT_SETTINGS)
		scan->section = 0;
	if (read_heading(scan, line) || read_identity(scan, line))
		return true;
	if (!scan->section)
		return false;
	if (qc_after(line, "Pre-set maximums") || qc_after(line, "Current hardware settings")) {
		scan->maximums = *line == 'P';
		return true;
	}
	return read_field(scan, line);
}
