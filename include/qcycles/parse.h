/* SPDX-License-Identifier: GPL-2.0 */
/* The walk from an Ethernet header to the 5-tuple. */
#ifndef QCYCLES_PARSE_H
#define QCYCLES_PARSE_H

#include <qcycles/base.h>

/* Set beside the tag's 16 bits, since a tag of 0 is still a tag. */
#define QC_VLAN_PRESENT 0x10000U
#define QC_VLAN_LEN 4
#define QC_ETH_LEN 14

/*
 * The walk reads no further, and every path supplies at least this much of a
 * frame. So the result does not depend on how a path splits its buffers.
 */
#define QC_HEADERS_LEN 256

/* What a frame lacks stays 0. IPv4 addresses fill the first four bytes. */
struct qc_tuple {
	u64 src[2];
	u64 dst[2];
	u16 src_port;
	u16 dst_port;
	u16 ethertype;
	u8 protocol;
	u8 unused;
};

struct qc_headers {
	struct qc_tuple tuple;
	u32 vlan; /* the outer tag, stripped or not */
	u32 transport; /* offset of the transport header, or 0 */
};

enum {
	QC_ETHERTYPE_IPV4 = 0x0800,
	QC_ETHERTYPE_VLAN = 0x8100,
	QC_ETHERTYPE_IPV6 = 0x86dd,
	QC_ETHERTYPE_QINQ = 0x88a8,
};

enum {
	QC_IP_HOP_BY_HOP = 0,
	QC_IP_TCP = 6,
	QC_IP_UDP = 17,
	QC_IP_ROUTING = 43,
	QC_IP_FRAGMENT = 44,
	QC_IP_DEST_OPTIONS = 60,
	QC_IP_SCTP = 132,
};

static __always_inline u16 qc_be16(const u8 *p)
{
	return p[0] << 8 | p[1];
}

/* These two return the transport header's offset, or 0 if there is none. */
static inline u32 qc_parse_ipv4(const u8 *data, u32 at, u32 end, struct qc_tuple *tuple)
{
	const u8 *ip = data + at;
	u32 len;

	if (at + 20 > end || ip[0] >> 4 != 4)
		return 0;
	tuple->protocol = ip[9];
	memcpy(tuple->src, ip + 12, 4);
	memcpy(tuple->dst, ip + 16, 4);
	len = (ip[0] & 0xf) * 4;
	if (len < 20 || qc_be16(ip + 6) & 0x1fff) /* a later fragment */
		return 0;
	return at + len;
}

static inline bool qc_is_ipv6_extension(u8 next)
{
	return next == QC_IP_HOP_BY_HOP || next == QC_IP_ROUTING || next == QC_IP_FRAGMENT ||
	       next == QC_IP_DEST_OPTIONS;
}

static inline u32 qc_parse_ipv6(const u8 *data, u32 at, u32 end, struct qc_tuple *tuple)
{
	const u8 *ip = data + at;

	if (at + 40 > end || ip[0] >> 4 != 6)
		return 0;
	tuple->protocol = ip[6];
	memcpy(tuple->src, ip + 8, 16);
	memcpy(tuple->dst, ip + 24, 16);

	for (at += 40; qc_is_ipv6_extension(tuple->protocol);) {
		bool fragment = tuple->protocol == QC_IP_FRAGMENT;

		if (at + 8 > end)
			return 0;
		tuple->protocol = data[at];
		if (fragment && qc_be16(data + at + 2) & 0xfff8)
			return 0;
		at += fragment ? 8 : (data[at + 1] + 1) * 8;
	}
	return at;
}

static __always_inline bool qc_has_ports(u8 protocol)
{
	return protocol == QC_IP_TCP || protocol == QC_IP_UDP || protocol == QC_IP_SCTP;
}

/*
 * @vlan is the tag that was stripped from @data, or 0. Length fields in the
 * headers are not used: GRO rewrites them.
 */
static __always_inline void qc_parse(const u8 *data, u32 caplen, u32 vlan,
				     struct qc_headers *headers)
{
	u32 limit = QC_HEADERS_LEN - (vlan ? QC_VLAN_LEN : 0);
	u32 end = caplen < limit ? caplen : limit;
	struct qc_tuple *tuple = &headers->tuple;
	u32 at = QC_ETH_LEN;
	u16 type;

	*headers = (struct qc_headers){ .vlan = vlan };
	if (end < at)
		return;

	type = qc_be16(data + at - 2);
	while ((type == QC_ETHERTYPE_VLAN || type == QC_ETHERTYPE_QINQ) &&
	       at + QC_VLAN_LEN <= end) {
		if (!headers->vlan)
			headers->vlan = QC_VLAN_PRESENT | qc_be16(data + at);
		type = qc_be16(data + at + 2);
		at += QC_VLAN_LEN;
	}
	tuple->ethertype = type;

	if (type == QC_ETHERTYPE_IPV4)
		at = qc_parse_ipv4(data, at, end, tuple);
	else if (type == QC_ETHERTYPE_IPV6)
		at = qc_parse_ipv6(data, at, end, tuple);
	else
		return;

	if (!at || at + 4 > end || !qc_has_ports(tuple->protocol))
		return;
	tuple->src_port = qc_be16(data + at);
	tuple->dst_port = qc_be16(data + at + 2);
	headers->transport = at;
}

/* Folds @word into @hash. Not keyed: it proves equal work, and no more. */
static __always_inline u64 qc_mix(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static __always_inline u64 qc_tuple_hash(const struct qc_tuple *tuple)
{
	u64 hash = qc_mix(tuple->ethertype, (u64)tuple->protocol << 16);

	hash = qc_mix(hash, (u64)tuple->src_port << 16 | tuple->dst_port);
	hash = qc_mix(qc_mix(hash, tuple->src[0]), tuple->src[1]);
	return qc_mix(qc_mix(hash, tuple->dst[0]), tuple->dst[1]);
}

#endif /* QCYCLES_PARSE_H */
