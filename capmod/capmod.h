/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CAPMOD_H
#define CAPMOD_H

#undef pr_fmt
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/netdevice.h>
#include <linux/qcycles/client.h>
#include <qcycles/handler_spec.h>
#include <qcycles/histogram.h>
#include <qcycles/ring.h>
#include <qcycles/state.h>

#define CAP_MAX_PORTS QC_RING_MAX_PORTS

/* The ways of keeping a port's frames from the host. */
#define CAP_TAKE (QC_RING_TAKE_DRIVER | QC_RING_TAKE_EXCLUSIVE)

/* The module's parameters, checked. */
struct cap_config {
	struct qc_handler_spec handler;
	u32 snaplen; /* never 0 */
	u32 ring_mb;
	u32 flags; /* QC_RING_PROMISC and the like, for as long as it is loaded */
};

struct cap_counts {
	u64 packets;
	u64 bytes;
	u64 digest;
	u64 merged;
	u64 sampled_packets;
	u64 sampled_cycles; /* signed terms: see struct qc_sample */
};

/* One queue as one CPU sees it: RPS can spread a queue over several. */
struct cap_queue {
	struct cap_counts counts;
	struct cap_cpu *cpu;
	struct qc_sample *sample; /* on the driver path, this poll's */
	u32 index;
	u32 lost; /* for want of room in the ring, since its last record */
	struct qc_ring_counts capture;
} ____cacheline_aligned;

/* One port on one CPU. Written only there, with bottom halves off. */
struct cap_cpu {
	struct qc_handler_state state;
	u32 skip; /* frames until capmod times one by itself */
	u32 seed;
	struct cap_ring __rcu *ring; /* while a reader captures this port */
	u16 port_number; /* the reader's for it */
	u8 spare[QC_HEADERS_LEN];
	struct qc_hist handler_cost;
	struct cap_queue queue[];
};

struct cap_port {
	struct packet_type hook;
	struct qc_tap tap;
	struct cap_cpu *__percpu *cpus;
	unsigned int queues;

	/* Under RTNL. @dev is NULL before attaching, and once it has gone. */
	struct net_device *dev;
	u32 reader_flags; /* what a reader has added to cap_config.flags */
	char name[IFNAMSIZ];
	int ifindex;
	u64 generation;
	struct dentry *dir;
};

/* main.c. cap_core is NULL without qcycles.ko. */
extern struct cap_config cap_config;
extern const struct qc_api *cap_core;
extern struct cap_port cap_ports[CAP_MAX_PORTS];

/* attach.c, all under RTNL */
int cap_attach(struct cap_port *port, struct net_device *dev);
void cap_detach(struct cap_port *port);
int cap_check_reader_flags(const struct cap_port *port, u32 flags);
int cap_set_reader_flags(struct cap_port *port, u32 flags);
void cap_clear_reader_flags(struct cap_port *port);

/* copy.c; the key is on while a reader captures. */
DECLARE_STATIC_KEY_FALSE(cap_capturing);
void cap_capture_frame(const u8 *data, u32 len, u32 vlan, struct cap_queue *queue);
void cap_capture_skb(const struct sk_buff *skb, struct cap_queue *queue);

/* device.c */
int cap_device_add(void);
void cap_device_remove(void);

/* guard.c, under RTNL. @flags are a reader's, or 0 at load. */
int cap_check_port(const struct cap_port *port, struct net_device *dev, u32 flags);

/* reader.c */
void cap_wake_reader(void);

/* receive.c */
extern struct qc_probe_cost cap_cost;
extern const bool cap_have_user_handler;
int cap_calibrate(void);
void cap_set_receivers(struct cap_port *port);

/* state.c */
int cap_states_alloc(void);
void cap_states_free(void);
int cap_port_alloc(struct cap_port *port, unsigned int queues);
void cap_port_free(struct cap_port *port);

/* stats.c */
void cap_add_captured(struct qc_ring_counts *sum, const struct cap_port *port, unsigned int index);
void cap_stats_init(void);
void cap_stats_exit(void);
void cap_stats_add(struct cap_port *port, const struct net_device *dev);
void cap_stats_remove(struct cap_port *port);

#endif /* CAPMOD_H */
