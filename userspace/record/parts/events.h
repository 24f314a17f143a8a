/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Hardware and software events that were counted in the polls.
 *
 * A CPU has few counters, so the kernel may multiplex events on them. Each
 * count therefore comes with the packets of the polls that it was counted in,
 * and dividing one by the other is all the scaling that it needs.
 */
#ifndef QC_RECORD_PARTS_EVENTS_H
#define QC_RECORD_PARTS_EVENTS_H

#include "base/array.h"
#include "base/field.h"

#define QC_MAX_EVENTS 12

/* What "cache" and "tlb" stand for. Both bring the first two. */
#define QC_EVENT_INSTRUCTIONS "instructions"
#define QC_EVENT_CPU_CYCLES "cpu-cycles" /* the core's, not the TSC's */
#define QC_EVENT_L1 "l1-misses"
#define QC_EVENT_L2 "l2-misses"
#define QC_EVENT_LLC "llc-misses"
#define QC_EVENT_DTLB "dtlb-misses"
#define QC_EVENT_ITLB "itlb-misses"

struct qc_snapshot;

enum qc_event_state {
	QC_EVENT_COUNTED,
	QC_EVENT_UNSUPPORTED, /* the CPU or the kernel does not have it */
	QC_EVENT_NOT_COUNTED, /* it never had a counter during a poll */
	QC_EVENT_STUCK, /* it has not moved, in the polls or outside them */
	QC_NR_EVENT_STATES,
};

extern const char *const qc_event_state_names[QC_NR_EVENT_STATES];

/* Like all reasons, the strings are literals or from qc_intern(). */
struct qc_event {
	const char *name;
	const char *counter; /* libpfm4's name for what is behind it, or NULL */
	enum qc_event_state state;
	const char *why; /* unless it is counted */
};

struct qc_event_count {
	u64 count; /* without what reading the counters itself adds */
	u64 packets;
};

/* @packets is of all polls in which the counters were read. */
struct qc_event_queue {
	unsigned int index;
	u64 packets;
	struct qc_event_count of[QC_MAX_EVENTS];
};

extern const struct qc_field qc_event_count_fields[];
extern const struct qc_field qc_event_queue_fields[]; /* without @of */

/**
 * struct qc_events - starts zeroed, which is that none were asked for
 * @measured: some were, even if none of them could be counted
 * @covers: what the counts are of, to follow "events are counted in"
 * @event: in the order asked for
 * @count: how many
 * @queue: by rising index. One that has had no packets may be missing
 * @nr_queues: how many
 */
struct qc_events {
	bool measured;
	const char *covers;
	struct qc_event event[QC_MAX_EVENTS];
	unsigned int count;

	QC_DECLARE_ARRAY(struct qc_event_queue, queue, nr_queues);
};

/**
 * struct qc_event_figure - one event over an interval
 * @value: per packet. If it is not measured, the reason starts with the state
 * @state: QC_EVENT_NOT_COUNTED also if no packet came
 * @percent: of the packets, in whose polls it was counted
 * @scaled: that was not all of them, so a view must mark it
 */
struct qc_event_figure {
	struct qc_figure value;
	enum qc_event_state state;
	double percent;
	bool scaled;
};

#define QC_ALL_QUEUES (-1)

/*
 * Both take a row's events or an interval's, and a queue's index or
 * QC_ALL_QUEUES. An event that was not asked for is not measured.
 */
struct qc_event_figure qc_events_per_packet(const struct qc_events *events, const char *name,
					    int queue);
struct qc_event_figure qc_events_ipc(const struct qc_events *events, int queue);

/* Whether both events of an IPC were asked for. */
bool qc_events_have_ipc(const struct qc_events *events);

/* Where @name is in @events->event, or -1. */
int qc_events_find(const struct qc_events *events, const char *name);

/* Finds queue @index, or adds it, which moves the others. NULL for memory. */
struct qc_event_queue *qc_events_queue(struct qc_events *events, unsigned int index);

/* @to is not freed first. Fails only for memory. */
int qc_events_copy(struct qc_events *to, const struct qc_events *from);
void qc_events_free(struct qc_events *events);

/* To and from its key in a snapshot's or a row's @json, which may lack it. */
void qc_events_put(json_t *json, const struct qc_events *events);
void qc_events_get(struct qc_events *events, const json_t *json, const char **bad);

/* As qc_events_put(), with the figures beside the counts: for a row. */
void qc_events_put_figures(json_t *json, const struct qc_events *events);

/* Adds one step of an interval. Fails only for memory. */
int qc_events_add(struct qc_events *sum, const struct qc_snapshot *first,
		  const struct qc_snapshot *last);

#endif /* QC_RECORD_PARTS_EVENTS_H */
