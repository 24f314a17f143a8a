/* SPDX-License-Identifier: GPL-2.0 */
/* A port's packets while it is profiled, and which CPU polled each queue. */
#ifndef QC_CMD_PROFILE_PACKET_COUNT_H
#define QC_CMD_PROFILE_PACKET_COUNT_H

#include "cmd/profile/hotspots.h"
#include "record/interval.h"
#include "source/source.h"

/**
 * struct qc_packet_count - starts zeroed, which counts nothing
 * @source: of the snapshots
 * @latest: the last of them
 * @interval: all steps so far
 * @sent: the port's count at the start
 * @broken: why the count is of no use, or NULL
 * @unplaced: why the queues' CPUs are not known, or NULL
 * @cpu: of each queue that has had packets
 */
struct qc_packet_count {
	struct qc_source *source;
	struct qc_snapshot latest;
	struct qc_interval interval;
	struct qc_value sent;
	const char *broken;
	const char *unplaced;
	struct qc_value cpu[QC_MAX_QUEUES];
};

/* @source is a name, or NULL for the one that disturbs a profile least. */
int qc_packet_count_open(struct qc_packet_count *count, const char *interface, const char *source,
			 struct qc_error *err);

/*
 * Each takes a reading, and returns its time on the clock of qc_now(). Step
 * about once a second, and at the end.
 */
u64 qc_packet_count_begin(struct qc_packet_count *count);
u64 qc_packet_count_step(struct qc_packet_count *count);

/* Fills the port, packets and queues of @hot. Fails only for memory. */
int qc_packet_count_fill(const struct qc_packet_count *count, struct qc_hotspots *hot,
			 struct qc_error *err);

void qc_packet_count_close(struct qc_packet_count *count);

#endif /* QC_CMD_PROFILE_PACKET_COUNT_H */
