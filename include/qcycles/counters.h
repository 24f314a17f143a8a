/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is counted for a receive queue, on every path. The names are those of
 * debugfs and of recordings: add to them, and never rename one.
 */
#ifndef QCYCLES_COUNTERS_H
#define QCYCLES_COUNTERS_H

#include <qcycles/base.h>

/* All only rise. A poll is busy if it had packets, and else empty. */
enum qc_counter {
	QC_PACKETS,
	QC_BYTES,
	QC_POLLS, /* busy ones */
	QC_BUSY_CYCLES,
	QC_PROBE_CYCLES, /* the timestamps' cost, already taken off the above */
	QC_EMPTY_POLLS,
	QC_EMPTY_CYCLES,
	QC_SAMPLED_POLLS,
	QC_SAMPLED_PACKETS,
	QC_SAMPLED_CYCLES,
	QC_SAMPLED_STACK,
	QC_SAMPLED_HANDLER,
	QC_RPS_POLLS, /* polls whose stack work RPS may have moved away */
	QC_MERGED, /* frames that the NIC merged into the one before */
	QC_TAP_SLOW, /* frames that the driver path took as an skb */
	QC_BAD_FRAMES, /* dropped by the driver as damaged */
	QC_REFILL_FAILED, /* failed allocations: events, not lost frames */
	QC_SIZE_SHORT,
	QC_SIZE_STANDARD,
	QC_SIZE_JUMBO,
	QC_VARIED_RX, /* how far each stage differed within pairs of samples */
	QC_VARIED_STACK,
	QC_VARIED_HANDLER,
	QC_NR_COUNTERS,
};

static inline const char *qc_counter_name(enum qc_counter counter)
{
	static const char *const names[QC_NR_COUNTERS] = {
		[QC_PACKETS] = "packets",
		[QC_BYTES] = "bytes",
		[QC_POLLS] = "polls",
		[QC_BUSY_CYCLES] = "busy_cycles",
		[QC_PROBE_CYCLES] = "probe_cycles",
		[QC_EMPTY_POLLS] = "empty_polls",
		[QC_EMPTY_CYCLES] = "empty_cycles",
		[QC_SAMPLED_POLLS] = "sampled_polls",
		[QC_SAMPLED_PACKETS] = "sampled_packets",
		[QC_SAMPLED_CYCLES] = "sampled_cycles",
		[QC_SAMPLED_STACK] = "sampled_stack",
		[QC_SAMPLED_HANDLER] = "sampled_handler",
		[QC_RPS_POLLS] = "rps_polls",
		[QC_MERGED] = "merged",
		[QC_TAP_SLOW] = "tap_slow",
		[QC_BAD_FRAMES] = "bad_frames",
		[QC_REFILL_FAILED] = "refill_failed",
		[QC_SIZE_SHORT] = "size_short",
		[QC_SIZE_STANDARD] = "size_standard",
		[QC_SIZE_JUMBO] = "size_jumbo",
		[QC_VARIED_RX] = "varied_rx",
		[QC_VARIED_STACK] = "varied_stack",
		[QC_VARIED_HANDLER] = "varied_handler",
	};

	return names[counter];
}

/* Without the CRC. A standard frame may carry two VLAN tags. */
#define QC_SHORT_FRAME_MAX 127
#define QC_STANDARD_FRAME_MAX 1522

static __always_inline enum qc_counter qc_size_counter(u32 len)
{
	if (len <= QC_SHORT_FRAME_MAX)
		return QC_SIZE_SHORT;
	return len <= QC_STANDARD_FRAME_MAX ? QC_SIZE_STANDARD : QC_SIZE_JUMBO;
}

enum qc_hist_id {
	QC_HIST_POLL_COST, /* a poll's mean cycles, once per packet in it */
	QC_HIST_BATCH, /* packets per busy poll */
	QC_HIST_IRQ_DELAY, /* cycles from an interrupt to its poll */
	QC_HIST_GAP, /* cycles from the end of a poll to the next */
	QC_HIST_HANDLER_COST, /* the handler's cycles for single packets */
	QC_NR_HISTS,
};

static inline const char *qc_hist_name(enum qc_hist_id id)
{
	static const char *const names[QC_NR_HISTS] = {
		[QC_HIST_POLL_COST] = "poll_cost",
		[QC_HIST_HANDLER_COST] = "handler_cost",
		[QC_HIST_BATCH] = "batch",
		[QC_HIST_IRQ_DELAY] = "irq_delay",
		[QC_HIST_GAP] = "gap",
	};

	return names[id];
}

#endif /* QCYCLES_COUNTERS_H */
