/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What pasted text says, once it is known which readings are of the same thing.
 * Each port's counters, and each of a machine's tables, is one series.
 */
#ifndef QC_SOURCE_TEXT_TRANSCRIPT_H
#define QC_SOURCE_TEXT_TRANSCRIPT_H

#include "base/lines.h"
#include "base/json.h"
#include "base/remarks.h"
#include "record/snapshot.h"
#include "source/text/paste.h"

#define QC_MAX_PASTE_BYTES ((u64)QC_MAX_PASTE_MIB << 20)
#define QC_MAX_SERIES 4096
#define QC_MAX_TALLIES 262144 /* in all series */

#define QC_KINDS_READ                                                           \
	"ethtool -S, -i, -g, -l, -a and -c, /proc/interrupts, /proc/softirqs, " \
	"/proc/net/softnet_stat, /proc/net/dev, mpstat, ip -s link, ifconfig, " \
	"netstat -su, perf stat, FreeBSD's sysctl dev.bce, netstat -m and vmstat -i"

enum qc_text_series_kind {
	QC_TEXT_NIC, /* ethtool -S, or sysctl dev.bce */
	QC_TEXT_LINK, /* under the names of sysfs, and the two sums below */
	QC_TEXT_SETTINGS, /* under the names of the record */
	QC_TEXT_INTERRUPTS, /* from here on, of a machine. "IRQ NAME", by CPU */
	QC_TEXT_VMSTAT, /* "IRQ NAME": total and rate */
	QC_TEXT_SOFTIRQS, /* by CPU */
	QC_TEXT_SOFTNET, /* "CPU": enum qc_softnet_column */
	QC_TEXT_MBUFS, /* requests denied, under the name of their limit */
	QC_TEXT_SOCKETS,
	QC_TEXT_MPSTAT, /* from here on, no two readings are of one series */
	QC_TEXT_PERF,
	QC_NR_TEXT_KINDS,
};

/* ifconfig and /proc/net/dev add up several of the interface's statistics. */
#define QC_LINK_DROPPED "dropped"
#define QC_LINK_FRAME "frame"

/* After a limit's name: the most that were in use, and the limit. */
#define QC_MBUFS_IN_USE " in_use"

/* Before the name of an event that was worked out from a percentage. */
#define QC_IMPLIED "implied "

#define QC_UDP_DROPS "RcvbufErrors"
#define QC_PCAP_DROPS "dropped by kernel"

enum qc_softnet_column {
	QC_SOFTNET_PROCESSED,
	QC_SOFTNET_DROPPED,
	QC_SOFTNET_SQUEEZED,
	QC_SOFTNET_RPS,
	QC_NR_SOFTNET_COLUMNS,
};

/* Sums of hundredths of a percent, under a CPU's number or "all". */
enum qc_mpstat_column {
	QC_MPSTAT_TOTAL,
	QC_MPSTAT_BUSY,
	QC_MPSTAT_SOFTIRQ,
	QC_NR_MPSTAT_COLUMNS,
};

/**
 * struct qc_text_tally - one counter, or one row of a table
 * @name: unique in its series. A repeated name has "|" and its place after it
 * @width: how many values
 * @last: the latest
 * @rise: from the first reading to the latest
 * @twice: there were two readings, so @rise is known
 * @before: so far, it was seen only on the earlier side of a diff
 */
struct qc_text_tally {
	char name[QC_NAME_SIZE];
	unsigned int width;
	u64 *last;
	u64 *rise;
	bool twice;
	bool before;
};

/**
 * struct qc_text_series - one reading, and in a transcript all that followed it
 * @kind: of text
 * @machine: a number for each host that the prompts name
 * @port: "" if the text does not say
 * @driver: the same
 * @bus: the same
 * @tally: in the order of the text
 * @count: how many
 * @index: each name's place in @tally
 * @readings: how many
 * @cpus: how many the text shows, or 0
 * @depth: of the latest reading's mail quoting
 * @clock: the seconds that the text had let pass by then
 * @period: the seconds between the readings of its command, or 0
 * @seconds: from the first reading to the latest; below 0 if not known
 * @apart: its command goes through several ports
 * @whole: nothing shows that lines were left out
 * @zeros_hidden: grep left out the counters that are 0
 * @diffed: diff left out the counters that did not change
 * @stacked: a bond, VLAN or the like, which repeats another port's counts
 * @rounded: as by ip -h
 * @cpus_guessed: the rows' places stand in for CPU numbers
 * @wrapped: a counter was taken to have wrapped at 32 bits
 * @reset: a counter started again, so its rise is a lower bound
 */
struct qc_text_series {
	enum qc_text_series_kind kind;
	unsigned int machine;
	char port[QC_NAME_SIZE];
	char driver[QC_NAME_SIZE];
	char bus[QC_NAME_SIZE];
	struct qc_text_tally *tally;
	unsigned int count;
	json_t *index;
	unsigned long readings;
	unsigned int cpus;
	unsigned int depth;
	double clock;
	double period;
	double seconds;
	bool apart;
	bool whole;
	bool zeros_hidden;
	bool diffed;
	bool stacked;
	bool rounded;
	bool cpus_guessed;
	bool wrapped;
	bool reset;
};

/**
 * struct qc_transcript - starts zeroed, and may gather several files
 * @series: in the order of the text
 * @count: how many
 * @named: the place of each series that has a name
 * @latest: for each kind, one more than the place of the last that was read
 * @tallies: in all series
 * @hosts: each host's number
 * @doubts: what had to be assumed or left out, and what would settle it
 */
struct qc_transcript {
	struct qc_text_series *series;
	unsigned int count;
	json_t *named;
	unsigned int latest[QC_NR_TEXT_KINDS];
	unsigned long tallies;
	json_t *hosts;
	struct qc_remarks doubts;
};

/* Refuses a file that is too large to be a paste, without reading it. */
int qc_transcript_admit(const struct qc_lines *lines, struct qc_error *err);

/* Reads from the current line on. Text with nothing known in it is refused. */
int qc_transcript_read(struct qc_transcript *transcript, struct qc_lines *lines,
		       struct qc_error *err);

/* Joins @reading to its series, or makes it a new one. Leaves it zeroed. */
int qc_transcript_join(struct qc_transcript *transcript, struct qc_text_series *reading,
		       struct qc_error *err);
void qc_transcript_free(struct qc_transcript *transcript);

/* As the user would type it: "ethtool -S". */
const char *qc_text_series_command(const struct qc_text_series *series);

struct qc_text_tally *qc_text_series_find(const struct qc_text_series *series, const char *name);

/* NULL for want of memory. */
struct qc_text_tally *qc_text_series_add(struct qc_text_series *series, const char *name,
					 const u64 *values, unsigned int width);

/* Whether @values can follow @tally's without a reset. */
bool qc_tally_follows(const struct qc_text_series *series, const struct qc_text_tally *tally,
		      const u64 *values, unsigned int width);

/* Takes a later reading of @tally. */
void qc_tally_advance(struct qc_text_series *series, struct qc_text_tally *tally, const u64 *values,
		      unsigned int width);
void qc_text_series_free(struct qc_text_series *series);

#endif /* QC_SOURCE_TEXT_TRANSCRIPT_H */
