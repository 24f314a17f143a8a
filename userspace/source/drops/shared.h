/* SPDX-License-Identifier: GPL-2.0 */
/* What drops.bpf.c and the tool share. */
#ifndef QC_SOURCE_DROPS_SHARED_H
#define QC_SOURCE_DROPS_SHARED_H

#include <qcycles/base.h>

/* A CPU counts this many in a second. Beyond that, probes are attached only for windows. */
#define QC_EXACT_DROPS 100000

#define QC_MAX_DROP_KEYS 2048

/* For timing the probe. */
#define QC_DROP_SAMPLES 128

/* Each has a map and a sampler of its own, so that a flood in one leaves the other exact. */
enum qc_probe_group {
	QC_STACK_PROBES,
	QC_XDP_PROBES,
	QC_NR_PROBE_GROUPS,
};

enum qc_drop_event {
	QC_SKB_FREED,
	QC_SKB_MERGED, /* the frames that GRO had added to such an skb */
	QC_XDP_VERDICT, /* one that failed or does not exist, or XDP_ABORTED */
	QC_XDP_REDIRECT,
	QC_XDP_TO_SOCKET,
	QC_XDP_TO_DEVICE, /* after the redirect had been accepted */
	QC_XDP_TO_CPU, /* the same. It names no device */
};

/**
 * struct qc_drop_key - drops that are alike. It has no padding
 * @netns: the cookie of @ifindex's namespace
 * @location: the code that freed the skb
 * @ifindex: the last interface that received it
 * @came_in: the first, or 0 if that was not followed
 * @napi_id: of the poll that brought it, or 0
 * @reason: the kernel's; or XDP's verdict, or the errno of its redirect
 * @queue: the receive queue
 * @event: enum qc_drop_event
 * @pkt_type: PACKET_HOST and the like
 * @tracked: connection tracking had taken it
 * @of_task: the skb no longer tells its namespace, and @netns is the running task's
 * @generic: the XDP program is not the driver's
 */
struct qc_drop_key {
	u64 netns;
	u64 location;
	u32 ifindex;
	u32 came_in;
	u32 napi_id;
	u32 reason;
	u16 queue;
	u8 event;
	u8 pkt_type;
	u8 tracked;
	u8 of_task;
	u16 generic;
};

/**
 * struct qc_probe_switch - between a group of probes and its sampler
 * @open: they count
 * @flooded: they have run too often
 * @overflow: drops that found the map full
 */
struct qc_probe_switch {
	u32 open;
	u32 flooded;
	u64 overflow;
};

/* Of one group on one CPU. */
struct qc_probe_state {
	u64 runs;
	u64 due; /* the run at which its rate is next looked at */
	u64 since; /* the run with which this second began */
	u64 since_ns;
	u64 timing_ns;
	u64 head; /* of the skb that last came in */
	u32 came_in;
	u32 xdp_failed; /* generic XDP is about to free an skb that has been counted */
};

enum qc_kernel_list {
	QC_ALL_DEVICES, /* of the caller's namespace */
	QC_UPPER_DEVICES,
	QC_NAPIS,
};

struct qc_kernel_device {
	u64 address;
	u64 netns;
	u32 ifindex;
	char name[16];
};

/**
 * struct qc_walk - a step through one of the kernel's lists
 * @list: enum qc_kernel_list
 * @napi_id: what was found
 * @owner: the address of the device whose list it is
 * @cursor: 0 to begin
 * @device: what was found
 * @peer: its other end, if it is a veth; otherwise zeroed
 */
struct qc_walk {
	u32 list;
	u32 napi_id;
	u64 owner;
	u64 cursor;
	struct qc_kernel_device device;
	struct qc_kernel_device peer;
};

#endif /* QC_SOURCE_DROPS_SHARED_H */
