// SPDX-License-Identifier: GPL-2.0
#include <rte_ether.h>

#include "base/clock.h"
#include "copy.h"

#define ADDRESSES (2 * RTE_ETHER_ADDR_LEN)
#define STRIPPED (RTE_MBUF_F_RX_VLAN_STRIPPED | RTE_MBUF_F_RX_QINQ_STRIPPED)

/* The tags to put back, outer first, as they were on the wire. */
struct tags {
	rte_be16_t word[4];
	u32 length;
};

static void add_tag(struct tags *tags, u16 protocol, u16 tci)
{
	tags->word[tags->length / 2] = rte_cpu_to_be_16(protocol);
	tags->word[tags->length / 2 + 1] = rte_cpu_to_be_16(tci);
	tags->length += RTE_VLAN_HLEN;
}

/* An mbuf does not keep a tag's protocol, so each gets the usual one. */
static __rte_always_inline struct tags stripped_tags(const struct rte_mbuf *m)
{
	struct tags tags = {};

	if (likely(!(m->ol_flags & STRIPPED)) || m->pkt_len < ADDRESSES)
		return tags;
	if (m->ol_flags & RTE_MBUF_F_RX_QINQ_STRIPPED)
		add_tag(&tags, RTE_ETHER_TYPE_QINQ, m->vlan_tci_outer);
	if (m->ol_flags & RTE_MBUF_F_RX_VLAN_STRIPPED)
		add_tag(&tags, RTE_ETHER_TYPE_VLAN, m->vlan_tci);
	return tags;
}

/* rte_pktmbuf_read() copies only what spans segments. */
static __rte_always_inline void copy_part(u8 *to, const struct rte_mbuf *m, u32 offset, u32 length)
{
	const void *from = rte_pktmbuf_read(m, offset, length, to);

	if (unlikely(!from))
		memset(to, 0, length);
	else if (from != to)
		memcpy(to, from, length);
}

static __rte_noinline void copy_tagged(u8 *to, const struct rte_mbuf *m, struct tags tags,
				       u32 caplen)
{
	u32 head = RTE_MIN(caplen, (u32)ADDRESSES);
	u32 middle = RTE_MIN(caplen - head, tags.length);

	copy_part(to, m, 0, head);
	memcpy(to + head, tags.word, middle);
	if (caplen > head + middle)
		copy_part(to + head + middle, m, head, caplen - head - middle);
}

static __rte_always_inline void copy_frame(struct copier *copier, const struct rte_mbuf *m, u64 now)
{
	struct tags tags = stripped_tags(m);
	u32 len = m->pkt_len + tags.length;
	u32 caplen = RTE_MIN(len, copier->snaplen);
	struct qc_record *record = qc_ring_reserve(&copier->producer, caplen);
	u64 lost = copier->ring_full - copier->ring_full_told;

	if (unlikely(!record)) {
		__atomic_store_n(&copier->ring_full, copier->ring_full + 1, __ATOMIC_RELAXED);
		return;
	}
	if (unlikely(tags.length))
		copy_tagged((u8 *)(record + 1), m, tags, caplen);
	else
		copy_part((u8 *)(record + 1), m, 0, caplen);
	lost = RTE_MIN(lost, (u64)UINT32_MAX);
	copier->ring_full_told += lost;
	qc_ring_commit(&copier->producer, record,
		       (struct qc_record){ .time_ns = now,
					   .caplen = caplen,
					   .len = len,
					   .lost = lost,
					   .queue = copier->queue,
					   .frames = 1 });
}

void copy_burst(struct copier *copier, struct rte_mbuf **mbufs, unsigned int n)
{
	u64 now;

	qc_ring_begin(&copier->producer);
	now = qc_read_clock(CLOCK_REALTIME);
	for (unsigned int i = 0; i < n; i++)
		copy_frame(copier, mbufs[i], now);
	qc_ring_publish(&copier->producer);
}
