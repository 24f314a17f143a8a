/* SPDX-License-Identifier: GPL-2.0 */
/* Seeing the frames of the wire in an skb that GRO or LRO has merged. */
#ifndef _LINUX_QCYCLES_SKB_H
#define _LINUX_QCYCLES_SKB_H

#include <linux/skbuff.h>
#include <linux/udp.h>
#include <qcycles/parse.h>

/* Lengths here count from the Ethernet header, which has been pulled. */
static inline u32 qc_skb_len(const struct sk_buff *skb)
{
	return skb->len - skb_mac_offset(skb);
}

/*
 * The frame's first buffer. If that lacks some of the first QC_HEADERS_LEN
 * bytes, they are copied to @spare instead.
 */
static inline const u8 *qc_skb_data(const struct sk_buff *skb, u8 *spare, u32 *caplen)
{
	int mac = skb_mac_offset(skb);

	*caplen = skb_headlen(skb) - mac;
	if (likely(!skb->data_len || *caplen >= QC_HEADERS_LEN))
		return skb_mac_header(skb);

	*caplen = min_t(u32, qc_skb_len(skb), QC_HEADERS_LEN);
	if (skb_copy_bits(skb, mac, spare, *caplen))
		*caplen = 0;
	return spare;
}

/**
 * struct qc_segments - the frames in a merged skb
 * @frames: how many
 * @header: length of the headers, which each of them had
 * @payload: payload of each, but for the last
 * @last: payload of the last
 */
struct qc_segments {
	u32 frames;
	u32 header;
	u32 payload;
	u32 last;
};

/* Only GRO marks where the headers end, so for the rest they are parsed. */
static inline u32 qc_skb_header_len(const struct sk_buff *skb, const u8 *data, u32 caplen)
{
	bool udp = skb_shinfo(skb)->gso_type & SKB_GSO_UDP_L4;
	struct qc_headers headers;
	u32 at;

	if (skb->encapsulation) {
		at = skb_inner_transport_header(skb) - skb_mac_header(skb);
	} else {
		qc_parse(data, caplen, 0, &headers);
		at = headers.transport;
	}

	if (!at || at + (udp ? sizeof(struct udphdr) : 13) > caplen)
		return caplen ? QC_ETH_LEN : 0;
	return at + (udp ? sizeof(struct udphdr) : (data[at + 12] >> 4) * 4);
}

static inline bool qc_skb_merged(const struct sk_buff *skb)
{
	return skb_shinfo(skb)->gso_size | skb_shinfo(skb)->gso_segs;
}

/*
 * GRO merges segments of gso_size and at most one shorter, so its frames come
 * back exactly. virtio and some LRO drivers leave gso_segs unset. Where both
 * are set and disagree, gso_size is a driver's guess, and the count is trusted.
 */
static inline void qc_skb_segments(const struct sk_buff *skb, const u8 *data, u32 caplen,
				   struct qc_segments *segs)
{
	u32 size = skb_shinfo(skb)->gso_size, len = qc_skb_len(skb);
	u32 body, by_size;

	segs->header = min(qc_skb_header_len(skb, data, caplen), len);
	body = len - segs->header;
	by_size = size ? DIV_ROUND_UP(body, size) : 0;
	segs->frames = (skb_shinfo(skb)->gso_segs ?: by_size) ?: 1;
	segs->payload = segs->frames == by_size ? size : body / segs->frames;
	segs->last = body - (segs->frames - 1) * segs->payload;
}

#endif /* _LINUX_QCYCLES_SKB_H */
