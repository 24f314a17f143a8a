// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"

#include "net/checksum.h"

#include "frame.h"

static void parse_l4(struct frame *frame, uint8_t proto, size_t start, size_t end)
{
	size_t header = proto == IP_PROTO_TCP ? TCP_LEN : UDP_LEN;

	frame->l4 = start;
	if (proto != IP_PROTO_TCP && proto != IP_PROTO_UDP)
		return;
	if (end > frame->len || start + header > end)
		return;
	frame->proto = proto;
	frame->l4_len = end - start;
}

static void parse_ip4(struct frame *frame)
{
	const uint8_t *ip = frame->data + frame->l3;
	size_t header = (ip[0] & 0xf) * 4;
	bool fragment = lduw_be_p(ip + IP4_FRAGMENT) & (IP_MF | IP_OFFMASK);

	if (ip[0] >> 4 != 4 || header < IP4_LEN || frame->l3 + header > frame->len)
		return;
	frame->ip_version = 4;
	parse_l4(frame, fragment ? 0 : ip[IP4_PROTO], frame->l3 + header,
		 frame->l3 + lduw_be_p(ip + IP4_TOTAL_LEN));
}

static void parse_ip6(struct frame *frame)
{
	const uint8_t *ip = frame->data + frame->l3;
	size_t start = frame->l3 + IP6_LEN;

	if (ip[0] >> 4 != 6)
		return;
	frame->ip_version = 6;
	parse_l4(frame, ip[IP6_NEXT], start, start + lduw_be_p(ip + IP6_PAYLOAD_LEN));
}

/* The wire pads frames to 60 bytes, so the first headers are always there. */
void frame_parse(struct frame *frame, const uint8_t *data, size_t len)
{
	uint16_t type = lduw_be_p(data + FRAME_TYPE_OFFSET);

	*frame = (struct frame){ .data = data, .len = len, .l3 = ETH_HLEN };
	if (type == ETH_P_VLAN) {
		frame->tagged = true;
		frame->l3 += FRAME_VLAN_LEN;
		type = lduw_be_p(data + FRAME_TYPE_OFFSET + FRAME_VLAN_LEN);
	}
	if (type == ETH_P_IP)
		parse_ip4(frame);
	else if (type == ETH_P_IPV6)
		parse_ip6(frame);
}

bool frame_exceeds(const struct frame *frame, size_t limit)
{
	if (frame->tagged)
		limit += FRAME_VLAN_LEN;
	return frame->len + FRAME_CRC_LEN > limit;
}

uint16_t frame_tag(const struct frame *frame)
{
	return lduw_be_p(frame->data + FRAME_TYPE_OFFSET + 2);
}

void frame_copy_untagged(const struct frame *frame, uint8_t *to)
{
	size_t rest = FRAME_TYPE_OFFSET + FRAME_VLAN_LEN;

	memcpy(to, frame->data, FRAME_TYPE_OFFSET);
	memcpy(to + FRAME_TYPE_OFFSET, frame->data + rest, frame->len - rest);
}

/* UDP's is optional. */
bool frame_has_l4_checksum(const struct frame *frame)
{
	if (frame->proto == IP_PROTO_UDP)
		return lduw_be_p(frame->data + frame->l4 + UDP_CHECKSUM);
	return frame->proto;
}

/* In both versions of IP, the destination address follows the source. */
static uint8_t *addresses(const struct frame *frame, size_t *len)
{
	bool v4 = frame->ip_version == 4;

	*len = v4 ? 8 : 32;
	return (uint8_t *)frame->data + frame->l3 + (v4 ? IP4_SOURCE : IP6_SOURCE);
}

uint16_t frame_ip4_checksum(const struct frame *frame)
{
	return net_raw_checksum((uint8_t *)frame->data + frame->l3, frame->l4 - frame->l3);
}

uint16_t frame_l4_checksum(const struct frame *frame)
{
	uint8_t *l4 = (uint8_t *)frame->data + frame->l4;
	uint32_t sum = frame->proto + frame->l4_len;
	size_t len;
	uint8_t *pair = addresses(frame, &len);

	sum += net_checksum_add(len, pair);
	sum += net_checksum_add(frame->l4_len, l4);
	return net_checksum_finish(sum);
}

/* That of Microsoft's RSS verification suite. */
const uint8_t frame_default_key[FRAME_RSS_KEY_LEN] = {
	0x6d, 0x5a, 0x56, 0xda, 0x25, 0x5b, 0x0e, 0xc2, 0x41, 0x67, 0x25, 0x3d, 0x43, 0xa3,
	0x8f, 0xb0, 0xd0, 0xca, 0x2b, 0xcb, 0xae, 0x7b, 0x30, 0xb4, 0x77, 0xcb, 0x2d, 0xa3,
	0x80, 0x30, 0xf2, 0x0c, 0x6a, 0x42, 0xb7, 0x3b, 0xbe, 0xac, 0x01, 0xfa,
};

uint32_t frame_toeplitz(const struct frame *frame, const uint8_t *key, bool with_ports)
{
	net_toeplitz_key window;
	uint32_t hash = 0;
	size_t len;
	uint8_t *pair = addresses(frame, &len);

	net_toeplitz_key_init(&window, (uint8_t *)key);
	net_toeplitz_add(&hash, pair, len, &window);
	if (with_ports)
		net_toeplitz_add(&hash, (uint8_t *)frame->data + frame->l4, 4, &window);
	return hash;
}
