// SPDX-License-Identifier: GPL-2.0
/* The hot path of a capture: from a DMA buffer or an skb to the reader's ring. */
#include "capture.h"

#include <linux/if_vlan.h>
#include <linux/poll.h>
#include <linux/qcycles/skb.h>

#define CAP_TAG_AT (2 * ETH_ALEN)

DEFINE_STATIC_KEY_FALSE(cap_capturing);

/**
 * struct cap_packet - as the driver or the stack holds it
 * @data: from the Ethernet header on
 * @skb: if some of it is not at @data; else NULL
 * @len: on the wire, with @tag
 * @frames: that were merged into it
 * @tag: the four bytes that were stripped, or 0
 */
struct cap_packet {
	const u8 *data;
	const struct sk_buff *skb;
	u32 len;
	u32 frames;
	__be32 tag;
};

/* Offsets are those of the frame without its tag. */
static __always_inline bool cap_copy_part(u8 *to, const struct cap_packet *packet, u32 offset,
					  u32 len)
{
	const struct sk_buff *skb = packet->skb;

	if (unlikely(skb))
		return !skb_copy_bits(skb, skb_mac_offset(skb) + offset, to, len);
	memcpy(to, packet->data + offset, len);
	return true;
}

/* Writes the first @len bytes of the wire's frame. Returns @len, or else 0. */
static __always_inline u32 cap_copy(u8 *to, const struct cap_packet *packet, u32 len)
{
	u32 rest;

	if (!packet->tag || len <= CAP_TAG_AT)
		return cap_copy_part(to, packet, 0, len) ? len : 0;

	/* A snap length inside the tag leaves room for it all, as padding. */
	rest = qc_sub(len, CAP_TAG_AT + VLAN_HLEN);
	memcpy(to, packet->data, CAP_TAG_AT);
	*(__be32 *)(to + CAP_TAG_AT) = packet->tag;
	if (unlikely(len < CAP_TAG_AT + VLAN_HLEN))
		memset(to + len, 0, CAP_TAG_AT + VLAN_HLEN - len);
	return cap_copy_part(to + len - rest, packet, CAP_TAG_AT, rest) ? len : 0;
}

/* As the stack would, for a NIC that has left the tag in. */
static u32 cap_filter_untagged(struct cap_ring *ring, u32 len)
{
	u8 *data = ring->scratch;
	__be32 tag = *(__be32 *)(data + CAP_TAG_AT);

	memmove(data + VLAN_HLEN, data, CAP_TAG_AT);
	return cap_filter_run(ring, data + VLAN_HLEN, len - VLAN_HLEN, tag);
}

static noinline u32 cap_filter(struct cap_ring *ring, struct cap_packet packet)
{
	const struct ethhdr *eth = (const struct ethhdr *)packet.data;
	u32 len = packet.len - (packet.tag ? VLAN_HLEN : 0);
	bool tag_inside = !packet.tag && len >= VLAN_ETH_HLEN && eth_type_vlan(eth->h_proto);

	if (!packet.skb && !tag_inside)
		return cap_filter_run(ring, packet.data, len, packet.tag);

	len = min_t(u32, len, QC_RING_MAX_SNAPLEN);
	if (!cap_copy_part(ring->scratch, &packet, 0, len))
		return 0;
	return tag_inside ? cap_filter_untagged(ring, len) :
			    cap_filter_run(ring, ring->scratch, len, packet.tag);
}

static noinline void cap_wake(struct cap_ring *ring)
{
	WRITE_ONCE(ring->woken, ring->producer.head);
	if (wq_has_sleeper(&cap_waiters))
		wake_up_interruptible_poll(&cap_waiters, EPOLLIN | EPOLLRDNORM);
}

static __always_inline void cap_write(struct cap_ring *ring, struct qc_record *record,
				      const struct cap_packet *packet, u32 caplen,
				      struct cap_queue *queue)
{
	struct qc_producer *producer = &ring->producer;
	u64 now;

	qc_ring_begin(producer);
	now = ktime_get_real_ns();
	caplen = cap_copy((u8 *)(record + 1), packet, caplen);
	qc_ring_commit(producer, record,
		       (struct qc_record){
			       .time_ns = now,
			       .caplen = caplen,
			       .len = packet->len,
			       .lost = queue->lost,
			       .port = queue->cpu->port_number,
			       .queue = queue->index,
			       .frames = packet->frames,
		       });
	qc_ring_publish(producer);
	queue->lost = 0;
	if (unlikely(producer->head - ring->woken >= ring->wake_bytes))
		cap_wake(ring);
}

static __always_inline void cap_capture(const struct cap_packet *packet, struct cap_queue *queue)
{
	struct cap_ring *ring = rcu_dereference_bh(queue->cpu->ring);
	struct qc_ring_counts *counts = &queue->capture;
	struct qc_record *record;
	u32 caplen;

	if (!ring)
		return;
	caplen = min(packet->len, ring->snaplen);
	if (ring->filter)
		caplen = min(caplen, cap_filter(ring, *packet));
	if (!caplen) {
		counts->filtered += packet->frames;
		return;
	}

	record = qc_ring_reserve(&ring->producer, caplen);
	if (unlikely(!record)) {
		counts->ring_full += packet->frames;
		queue->lost = min_t(u64, (u64)queue->lost + packet->frames, U32_MAX);
		return;
	}
	counts->captured++;
	counts->merged += packet->frames - 1;
	cap_write(ring, record, packet, caplen, queue);
}

static void cap_put_tag(struct cap_packet *packet, u16 protocol, u16 tci)
{
	if (packet->len < CAP_TAG_AT)
		return;
	packet->tag = htonl(protocol << 16 | tci);
	packet->len += VLAN_HLEN;
}

/* The patched drivers strip only 802.1Q tags. */
void cap_capture_frame(const u8 *data, u32 len, u32 vlan, struct cap_queue *queue)
{
	struct cap_packet packet = { .data = data, .len = len, .frames = 1 };

	if (vlan)
		cap_put_tag(&packet, ETH_P_8021Q, vlan);
	cap_capture(&packet, queue);
}

static noinline u32 cap_merged_frames(const struct sk_buff *skb, struct cap_queue *queue)
{
	struct qc_segments segs;
	u32 caplen;
	const u8 *data = qc_skb_data(skb, queue->cpu->spare, &caplen);

	qc_skb_segments(skb, data, caplen, &segs);
	return min_t(u32, segs.frames, U16_MAX);
}

/* Other taps share @skb, so it is only read. */
void cap_capture_skb(const struct sk_buff *skb, struct cap_queue *queue)
{
	struct cap_packet packet = {
		.data = skb_mac_header(skb),
		.skb = skb_is_nonlinear(skb) ? skb : NULL,
		.len = qc_skb_len(skb),
		.frames = 1,
	};

	if (unlikely(qc_skb_merged(skb)))
		packet.frames = cap_merged_frames(skb, queue);
	if (skb_vlan_tag_present(skb))
		cap_put_tag(&packet, ntohs(skb->vlan_proto), skb_vlan_tag_get(skb));
	cap_capture(&packet, queue);
}
