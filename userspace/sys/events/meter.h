/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turning readings of the counters, taken before and after a poll, into a
 * queue's counts. It compiles into the BPF programs and into dpdk-cap.
 */
#ifndef QC_SYS_EVENTS_METER_H
#define QC_SYS_EVENTS_METER_H

#include <linux/types.h>
#include <stdbool.h>

#define QC_METER_EVENTS 12

/* In @missed: the event is not on a counter now, or could not be read. */
#define QC_UNREAD (~0ULL)

/* @missed is the time for which the event has had to wait for a counter. */
struct qc_event_reading {
	__u64 count;
	__u64 missed;
};

/*
 * What a span with nothing in it counts, with a bit in @known for each event. It
 * is the least seen: an interrupt would spoil a mean, and too much must never be
 * taken off.
 */
struct qc_floor {
	__u64 least[QC_METER_EVENTS];
	__u64 known;
};

/* One CPU's or one thread's. Starts zeroed. @polls is how many were charged. */
struct qc_meter {
	struct qc_event_reading begin[QC_METER_EVENTS];
	struct qc_event_reading end[QC_METER_EVENTS];
	struct qc_floor floor;
	__u64 polls;
};

/* One queue's. @moved has a bit for each event that was ever not 0. */
struct qc_event_totals {
	__u64 packets;
	__u64 moved;
	struct {
		__u64 count;
		__u64 packets;
	} of[QC_METER_EVENTS];
};

#define QC_METER_SLOTS 1024

/* Totals that the kernel writes while the tool reads. Odd is mid-write. */
struct qc_event_slot {
	__u64 sequence;
	struct qc_event_totals totals;
} __attribute__((aligned(64)));

#define QC_DRY_RUN_EVERY 64

/* Often at first, when the reading code is cold and the events are multiplexed. */
static inline bool qc_meter_wants_dry_run(const struct qc_meter *meter)
{
	return meter->polls < QC_DRY_RUN_EVERY || !(meter->polls % QC_DRY_RUN_EVERY);
}

static inline bool qc_meter_ran(const struct qc_meter *meter, __u32 i)
{
	return meter->end[i].missed != QC_UNREAD &&
	       meter->end[i].missed == meter->begin[i].missed &&
	       meter->end[i].count >= meter->begin[i].count;
}

/* After a span with nothing in it, of the first @events. */
static inline void qc_meter_dry_run(const struct qc_meter *meter, __u32 events,
				    struct qc_floor *floor)
{
	for (__u32 i = 0; i < events; i++) {
		__u64 rise = meter->end[i].count - meter->begin[i].count;

		if (!qc_meter_ran(meter, i))
			continue;
		if (!(floor->known >> i & 1) || rise < floor->least[i])
			floor->least[i] = rise;
		floor->known |= 1ULL << i;
	}
}

/*
 * A poll that stands for @weight of them. An event that lost its counter for any
 * of it gets none of it.
 */
static inline void qc_meter_charge(struct qc_meter *meter, __u32 events,
				   struct qc_event_totals *totals, __u64 packets, __u64 weight)
{
	meter->polls++;
	totals->packets += packets * weight;
	for (__u32 i = 0; i < events; i++) {
		__u64 rise = meter->end[i].count - meter->begin[i].count;
		__u64 floor = meter->floor.least[i];

		if (!qc_meter_ran(meter, i) || !(meter->floor.known >> i & 1))
			continue;
		if (rise > floor)
			totals->of[i].count += (rise - floor) * weight;
		if (meter->end[i].count)
			totals->moved |= 1ULL << i;
		totals->of[i].packets += packets * weight;
	}
}

#endif /* QC_SYS_EVENTS_METER_H */
