/* SPDX-License-Identifier: GPL-2.0 */
/* Copying frames to a reader: what the files behind /dev/capmod share. */
#ifndef CAPMOD_CAPTURE_H
#define CAPMOD_CAPTURE_H

#include "capmod.h"

#include <linux/filter.h>
#include <linux/workqueue.h>
#include <qcycles/producer.h>

/* One CPU's ring. Written only there, with bottom halves off, but for @aged. */
struct cap_ring {
	struct qc_producer producer;
	u32 snaplen;
	u32 wake_bytes;
	u64 woken; /* the head at the last wake-up */
	u64 aged; /* the head at the last tick */

	/* All three or none. */
	struct bpf_prog *filter;
	u8 *scratch; /* QC_RING_MAX_SNAPLEN bytes */
	struct sk_buff *view;
};

/* The one open file. All of it is fixed once @ready, but for @running. */
struct cap_reader {
	struct mutex lock; /* for the ioctls; taken before RTNL */
	bool ready;
	bool running;
	struct qc_ring_setup setup;
	struct cap_port *port[QC_RING_MAX_PORTS];
	struct bpf_prog *filter;
	struct qc_ring_control *controls;
	struct cap_ring __percpu *rings;
	struct delayed_work tick;
};

extern wait_queue_head_t cap_waiters;

/* filter.c */
struct bpf_prog *cap_filter_create(const struct qc_ring_setup *setup);
u32 cap_filter_run(struct cap_ring *ring, const u8 *data, u32 len, __be32 tag);

/* ring.c. After a failure to allocate, too, call cap_rings_free(). */
int cap_rings_alloc(struct cap_reader *reader);
void cap_rings_free(struct cap_reader *reader);
int cap_rings_map(const struct cap_reader *reader, struct vm_area_struct *vma);
void cap_rings_age(struct cap_reader *reader);
bool cap_rings_due(const struct cap_reader *reader, bool at_once);

/* reader.c, all under the reader's lock */
int cap_reader_setup(struct cap_reader *reader, const struct qc_ring_setup *request);
int cap_reader_start(struct cap_reader *reader);
void cap_reader_stop(struct cap_reader *reader);
void cap_reader_release(struct cap_reader *reader);

#endif /* CAPMOD_CAPTURE_H */
