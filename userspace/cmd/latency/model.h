/* SPDX-License-Identifier: GPL-2.0 */
/* How long packets took, stage by stage. All times are in nanoseconds. */
#ifndef QC_CMD_LATENCY_MODEL_H
#define QC_CMD_LATENCY_MODEL_H

#include "base/json.h"
#include "cmd/latency/events.h"
#include "record/snapshot.h"

enum qc_direction {
	QC_IN,
	QC_OUT,
	QC_NR_DIRECTIONS,
};

enum qc_stage_in {
	QC_IN_INTERRUPT,
	QC_IN_POLL,
	QC_IN_STACK,
	QC_IN_SOCKET,
	QC_IN_WAKEUP,
	QC_IN_RECEIVE,
};

enum qc_stage_out {
	QC_OUT_SEND,
	QC_OUT_STACK,
	QC_OUT_QDISC,
	QC_OUT_DOORBELL,
	QC_OUT_COMPLETION,
};

/* After the stages of either direction: from a packet's first timestamp to its last. */
#define QC_TOTAL 6
#define QC_LATENCY_STAGES (QC_TOTAL + 1)

enum qc_latency_fate {
	QC_FATE_READ,
	QC_FATE_COMPLETED,
	QC_FATE_QUEUED, /* on a socket, whose reading could not be seen */
	QC_FATE_CONSUMED, /* by the kernel, or copied to a mapped ring */
	QC_FATE_SEGMENTED,
	QC_FATE_FORWARDED,
	QC_FATE_DROPPED,
	QC_NR_LATENCY_FATES,
};

extern const char *const qc_direction_names[QC_NR_DIRECTIONS];
extern const char *const qc_latency_fate_names[QC_NR_LATENCY_FATES];

/* NULL where a direction has no stage. */
extern const char *const qc_latency_stage_names[QC_NR_DIRECTIONS][QC_LATENCY_STAGES];

/* One packet's time in each stage. */
struct qc_packet_times {
	enum qc_direction direction;
	enum qc_latency_fate fate;
	u16 queue; /* or QC_NO_QUEUE */
	u64 start; /* since the run's */
	struct qc_packet packet;
	struct qc_process process; /* its pid is 0 if there is none */
	struct qc_value stage[QC_LATENCY_STAGES];
};

enum qc_quantile {
	QC_P50,
	QC_P99,
	QC_MAXIMUM,
	QC_NR_QUANTILES,
};

struct qc_stage_times {
	u64 packets; /* that had this stage */
	struct qc_figure figure[QC_NR_QUANTILES];
};

struct qc_latency_queue {
	u16 index; /* or QC_NO_QUEUE */
	struct qc_stage_times stage[QC_LATENCY_STAGES];
};

#define QC_MAX_SLOWEST 100

/**
 * struct qc_latency_direction - one direction
 * @watched: it was asked for
 * @all: over all queues
 * @queue: those that had packets, by index
 * @nr_queues: how many
 * @fate: packets by how they ended
 * @unfinished: packets that were still on their way, and are in no figure
 * @slowest: the slowest first
 * @nr_slowest: how many
 */
struct qc_latency_direction {
	bool watched;
	struct qc_latency_queue all;
	struct qc_latency_queue *queue;
	unsigned int nr_queues;
	u64 fate[QC_NR_LATENCY_FATES];
	u64 unfinished;
	struct qc_packet_times slowest[QC_MAX_SLOWEST];
	unsigned int nr_slowest;
};

/**
 * struct qc_latency - one run; a zeroed one may be freed
 * @machine: where it was taken
 * @port: on what
 * @process: the filter, or ""
 * @port_filter: a TCP or UDP port, or 0
 * @time_ns: when it ended, since 1970
 * @duration: of the run
 * @traced: the part of it in which packets were taken on
 * @windows: how many stretches that was
 * @overflows: how many of them ended early, for lack of buffer
 * @direction: the results
 */
struct qc_latency {
	struct qc_machine machine;
	struct qc_port port;
	char process[QC_NAME_SIZE];
	u16 port_filter;
	u64 time_ns;
	u64 duration;
	u64 traced;
	u64 windows;
	u64 overflows;
	struct qc_latency_direction direction[QC_NR_DIRECTIONS];
};

void qc_latency_free(struct qc_latency *latency);

json_t *qc_latency_json(const struct qc_latency *latency);

/* Fills something zeroed, which needs freeing even if it was bad. */
void qc_get_latency(struct qc_latency *latency, const json_t *json, const char **bad);

/* Sums packets up into @latency. Starts zeroed, but for the first two. */
struct qc_latency_totals {
	struct qc_latency *latency;
	unsigned int slowest; /* how many to keep */
	struct qc_stage_totals *queue[QC_NR_DIRECTIONS][QC_MAX_QUEUES + 1];
	bool out_of_memory;
};

/* It adds up the total, unless a timestamp between two stages was missing. */
void qc_latency_add(struct qc_latency_totals *totals, struct qc_packet_times *times);

/* Fills in the figures, and frees the totals whatever happens. */
int qc_latency_finish(struct qc_latency_totals *totals, struct qc_error *err);

#endif /* QC_CMD_LATENCY_MODEL_H */
