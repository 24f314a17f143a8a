/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the readers of each kind of text share. Every line is offered to each in
 * turn, without its quoting, and one that knows it returns true.
 */
#ifndef QC_SOURCE_TEXT_SCANNER_H
#define QC_SOURCE_TEXT_SCANNER_H

#include "source/text/transcript.h"

#define QC_BLANKS " \t"
#define QC_DIGITS "0123456789"
#define QC_MAX_NAMED 16
#define QC_SOFTNET_WIDTH 15

/**
 * struct qc_context - what the last command, or the words around it, said
 * @port: those that its readings are of, in turn
 * @nr_ports: how many
 * @next_port: how many of them have been used
 * @period: its sleep, in seconds
 * @apart: it loops over ports
 * @filtered: it leaves lines out
 * @zeros_hidden: just those that are 0
 * @softnet: it reads softnet_stat
 * @continued: no output has come yet, so the next line may be more of it
 */
struct qc_context {
	char port[QC_MAX_NAMED][QC_NAME_SIZE];
	unsigned int nr_ports;
	unsigned int next_port;
	double period;
	bool apart;
	bool filtered;
	bool zeros_hidden;
	bool softnet;
	bool continued;
};

/* A row of /proc/interrupts or /proc/softirqs, which may go on in the next line. */
struct qc_cpu_row {
	char label[QC_NAME_SIZE];
	u64 count[QC_MAX_CPUS];
	unsigned int width; /* the highest CPU's number, plus one */
	unsigned int columns;
	bool counted; /* a word has followed the numbers */
	bool before;
	unsigned short cpu[QC_MAX_CPUS]; /* from the header */
	unsigned int nr_cpus;
};

struct qc_softnet_row {
	u64 column[QC_SOFTNET_WIDTH];
	unsigned int width;
	unsigned int first_line; /* the columns in it */
	bool before;
};

/* The rows since the last other line. */
struct qc_softnet_block {
	struct qc_softnet_row row[QC_MAX_CPUS];
	unsigned int count;
	bool spaced; /* there are blank lines between them */
};

/* The names of the columns of ip -s link, whose values follow. */
struct qc_link_columns {
	const char *name[12];
	unsigned int count;
	unsigned int next;
};

/**
 * struct qc_scanner - one file being read
 * @transcript: where readings go
 * @lines: where they come from
 * @err: filled once @failed is set; the rest of the line is then of no effect
 * @failed: see above
 * @reading: the open one, if it has a count of readings
 * @understood: some line was output of a known kind
 * @interrupted: other text has come since the last value
 * @spaced: a blank line came before this one
 * @before: the line is of the earlier side of a diff
 * @depth: of the line's mail quoting
 * @machine: that of the last prompt
 * @clock: the seconds that the text has let pass
 * @date: when @clock was 0, if date(1) has told
 * @context: see there
 * @label: a counter's name, whose value was wrapped into the next line
 * @section: the ethtool option whose output this is, or 0
 * @maximums: its lines are the limits, and not the settings
 * @link: the port of ip's or ifconfig's last heading
 * @stacked: whether that is on top of others
 * @link_columns: see there
 * @soft_column: of mpstat, from its header, or 0 without one
 * @irq_column: the same
 * @held: the start of one of its lines, which may have been wrapped
 * @cpu_row: see there
 * @softnet: see there
 */
struct qc_scanner {
	struct qc_transcript *transcript;
	struct qc_lines *lines;
	struct qc_error *err;
	bool failed;
	struct qc_text_series reading;
	bool understood;
	bool interrupted;
	bool spaced;
	bool before;
	unsigned int depth;
	unsigned int machine;
	double clock;
	double date;
	struct qc_context context;
	char label[QC_NAME_SIZE];
	char section;
	bool maximums;
	char link[QC_NAME_SIZE];
	bool stacked;
	struct qc_link_columns link_columns;
	unsigned int soft_column;
	unsigned int irq_column;
	char held[128];
	struct qc_cpu_row cpu_row;
	struct qc_softnet_block softnet;
};

/*
 * Makes the open reading one of @kind and @port. With @port NULL, the last
 * command names it, if anything does.
 */
struct qc_text_series *qc_scan_open(struct qc_scanner *scan, enum qc_text_series_kind kind,
				    const char *port);
void qc_scan_close(struct qc_scanner *scan);

/* Adds to the open reading. A name that it has already may start the next. */
void qc_scan_put(struct qc_scanner *scan, const char *name, const u64 *values, unsigned int width);

/* The same, but the values of one name add up. */
void qc_scan_sum(struct qc_scanner *scan, const char *name, const u64 *values, unsigned int width);

/* Copies the next word, cut if need be, and steps past it. False at the end. */
bool qc_next_word(const char **text, char word[QC_NAME_SIZE]);

/* What follows @prefix, or NULL if @text does not start with it. */
const char *qc_after(const char *text, const char *prefix);

/* Whether all of @word is a whole number. */
bool qc_word_number(const char *word, u64 *number);

/* Whether @word looks like "eth2" or "enp3s0f1". */
bool qc_is_port_name(const char *word);

bool qc_read_cpu_row(struct qc_scanner *scan, const char *line);
bool qc_read_softnet(struct qc_scanner *scan, const char *line);
bool qc_read_vmstat(struct qc_scanner *scan, const char *line);
bool qc_read_link(struct qc_scanner *scan, const char *line);
bool qc_read_settings(struct qc_scanner *scan, const char *line);
bool qc_read_counters(struct qc_scanner *scan, const char *line);
bool qc_read_mpstat(struct qc_scanner *scan, const char *line);
bool qc_read_perf(struct qc_scanner *scan, const char *line);
bool qc_read_mbufs(struct qc_scanner *scan, const char *line);
bool qc_read_sockets(struct qc_scanner *scan, const char *line);

/* A line that is no output: a prompt, a command or prose. */
void qc_read_context(struct qc_scanner *scan, const char *line);

/* Each ends what its reader has been gathering over several lines. */
void qc_end_cpu_row(struct qc_scanner *scan);
void qc_end_softnet(struct qc_scanner *scan);

/**
 * struct qc_irq_name - what an interrupt's name says
 * @port: an interface, a PCI address or a device such as "virtio0"
 * @queue: its receive queue, or not measured for the port's own interrupt
 */
struct qc_irq_name {
	char port[QC_NAME_SIZE];
	struct qc_value queue;
};

/* False unless @name is of a NIC's receive queue, or of a whole NIC. */
bool qc_irq_name(struct qc_irq_name *irq, const char *name);

#endif /* QC_SOURCE_TEXT_SCANNER_H */
