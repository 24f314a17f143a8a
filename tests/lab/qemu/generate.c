// SPDX-License-Identifier: GPL-2.0
/* Generated UDP and TCP frames over IPv4, with a payload of zeros. */
#include "qemu/osdep.h"

#include "source.h"

/* 198.18.0.0/16, from the range that RFC 2544 sets aside for benchmarks. */
#define SOURCE_NET 0xc6120000

#define HOST_PRIME 65521

#define FIRST_PORT 1024
#define PORTS 64007 /* a prime, so that no two flows are alike */

static const uint8_t sender_mac[ETH_ALEN] = { 0x02, 0, 0, 0, 0, 0x01 };

static uint8_t *put_ethernet(struct source *source)
{
	uint8_t *type = source->buffer + FRAME_TYPE_OFFSET;

	memcpy(source->buffer, source->mac, ETH_ALEN);
	memcpy(source->buffer + ETH_ALEN, sender_mac, ETH_ALEN);
	if (source->request.vlan != WIRE_NONE) {
		stw_be_p(type, ETH_P_VLAN);
		stw_be_p(type + 2, source->request.vlan);
		type += FRAME_VLAN_LEN;
	}
	stw_be_p(type, ETH_P_IP);
	return type + 2;
}

/*
 * Toeplitz is linear, so under some keys a block of consecutive addresses
 * misses a queue altogether. The 17th power modulo this prime is a permutation
 * that leaves no such pattern.
 */
static uint32_t host_of(uint32_t flow)
{
	uint32_t base = 1 + flow % (HOST_PRIME - 1);
	uint32_t power = base;
	int i;

	for (i = 0; i < 4; i++)
		power = power * power % HOST_PRIME;
	return power * base % HOST_PRIME;
}

static void put_ip(uint8_t *ip, const struct wire_request *request, uint32_t flow, uint64_t n)
{
	bool tcp = request->origin == WIRE_TCP;

	ip[0] = 0x40 | IP4_LEN / 4;
	stw_be_p(ip + IP4_TOTAL_LEN, request->size - ETH_HLEN);
	stw_be_p(ip + IP4_ID, n);
	stw_be_p(ip + IP4_FRAGMENT, IP_DF);
	ip[IP4_TTL] = 64;
	ip[IP4_PROTO] = tcp ? IP_PROTO_TCP : IP_PROTO_UDP;
	stw_be_p(ip + IP4_CHECKSUM, 0);
	stl_be_p(ip + IP4_SOURCE, SOURCE_NET + host_of(flow));
	stl_be_p(ip + IP4_DEST, request->dst_ip);
}

static void finish_udp(uint8_t *udp, const struct frame *frame)
{
	stw_be_p(udp + UDP_TOTAL_LEN, frame->l4_len);
	stw_be_p(udp + UDP_CHECKSUM, 0);
	stw_be_p(udp + UDP_CHECKSUM, frame_l4_checksum(frame) ?: 0xffff);
}

static void finish_tcp(uint8_t *tcp, const struct frame *frame, uint64_t n)
{
	stl_be_p(tcp + TCP_SEQ, 1 + n * (frame->l4_len - TCP_LEN));
	stl_be_p(tcp + TCP_ACK_SEQ, 1);
	tcp[TCP_DATA_OFFSET] = TCP_LEN / 4 << 4;
	tcp[TCP_FLAGS] = TH_ACK;
	stw_be_p(tcp + TCP_WINDOW, 0xffff);
	stw_be_p(tcp + TCP_CHECKSUM, 0);
	stw_be_p(tcp + TCP_CHECKSUM, frame_l4_checksum(frame));
}

void generate_frame(struct source *source, uint32_t flow, uint64_t n, struct frame *frame)
{
	const struct wire_request *request = &source->request;
	uint8_t *ip = put_ethernet(source);
	uint8_t *l4 = ip + IP4_LEN;

	put_ip(ip, request, flow, n);
	frame_parse(frame, source->buffer, ip - source->buffer + request->size - ETH_HLEN);
	stw_be_p(ip + IP4_CHECKSUM, frame_ip4_checksum(frame));

	stw_be_p(l4 + L4_SOURCE, FIRST_PORT + flow % PORTS);
	stw_be_p(l4 + L4_DEST, request->dst_port);
	if (request->origin == WIRE_TCP)
		finish_tcp(l4, frame, n);
	else
		finish_udp(l4, frame);
}
