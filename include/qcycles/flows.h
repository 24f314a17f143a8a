/* SPDX-License-Identifier: GPL-2.0 */
/* A fixed-size flow table, standing for the state that a real analyser keeps. */
#ifndef QCYCLES_FLOWS_H
#define QCYCLES_FLOWS_H

#include <qcycles/parse.h>

#ifdef __KERNEL__
#include <linux/spinlock.h>
#define QC_LOCK_TYPE spinlock_t
#define qc_lock_init(lock) spin_lock_init(lock)
#define qc_lock(lock) spin_lock(lock)
#define qc_unlock(lock) spin_unlock(lock)
#else
#include <pthread.h>
#define QC_LOCK_TYPE pthread_spinlock_t
#define qc_lock_init(lock) pthread_spin_init(lock, PTHREAD_PROCESS_PRIVATE)
#define qc_lock(lock) pthread_spin_lock(lock)
#define qc_unlock(lock) pthread_spin_unlock(lock)
#endif

#define QC_FLOW_SLOTS 8192
#define QC_FLOW_PROBES 4

/* One cache line. The slot is free while @packets is 0. */
struct qc_flow {
	struct qc_tuple tuple;
	u64 hash;
	u64 packets;
	u64 bytes;
};

/* Allocate it zeroed and aligned to a cache line, then qc_flows_init() it. */
struct qc_flows {
	struct qc_flow slot[QC_FLOW_SLOTS];
	QC_LOCK_TYPE lock; /* taken only when CPUs share the table */
	u64 packets;
	u64 evictions;
};

static inline void qc_flows_init(struct qc_flows *flows)
{
	qc_lock_init(&flows->lock);
}

static __always_inline bool qc_tuple_equal(const struct qc_tuple *a, const struct qc_tuple *b)
{
	return a->src[0] == b->src[0] && a->src[1] == b->src[1] && a->dst[0] == b->dst[0] &&
	       a->dst[1] == b->dst[1] && a->src_port == b->src_port && a->dst_port == b->dst_port &&
	       a->ethertype == b->ethertype && a->protocol == b->protocol;
}

/* Bounded work: if the neighbourhood is full, its smallest flow gives way. */
static inline struct qc_flow *qc_flows_find(struct qc_flows *flows, u64 hash,
					    const struct qc_tuple *tuple)
{
	struct qc_flow *victim = &flows->slot[hash % QC_FLOW_SLOTS];
	unsigned int i;

	for (i = 0; i < QC_FLOW_PROBES; i++) {
		struct qc_flow *flow = &flows->slot[(hash + i) % QC_FLOW_SLOTS];

		if (flow->hash == hash && qc_tuple_equal(&flow->tuple, tuple))
			return flow;
		if (flow->packets < victim->packets)
			victim = flow;
	}
	flows->evictions += victim->packets > 0;
	*victim = (struct qc_flow){ .tuple = *tuple, .hash = hash };
	return victim;
}

static inline void qc_flows_update(struct qc_flows *flows, u64 hash, const struct qc_tuple *tuple,
				   u32 len)
{
	struct qc_flow *flow = qc_flows_find(flows, hash, tuple);

	flow->packets++;
	flow->bytes += len;
	flows->packets++;
}

#endif /* QCYCLES_FLOWS_H */
