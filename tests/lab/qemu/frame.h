/* SPDX-License-Identifier: GPL-2.0 */
/* What any NIC works out from a frame: headers, checksums and the RSS hash. */
#ifndef LAB_FRAME_H
#define LAB_FRAME_H

#include "net/eth.h"

#define FRAME_CRC_LEN 4
#define FRAME_VLAN_LEN 4
#define FRAME_TYPE_OFFSET 12
#define FRAME_RSS_KEY_LEN 40

#define IP4_LEN 20
#define IP4_TOTAL_LEN 2
#define IP4_ID 4
#define IP4_FRAGMENT 6
#define IP4_TTL 8
#define IP4_PROTO 9
#define IP4_CHECKSUM 10
#define IP4_SOURCE 12
#define IP4_DEST 16

#define IP6_LEN 40
#define IP6_PAYLOAD_LEN 4
#define IP6_NEXT 6
#define IP6_SOURCE 8

#define L4_SOURCE 0
#define L4_DEST 2

#define UDP_LEN 8
#define UDP_TOTAL_LEN 4
#define UDP_CHECKSUM 6

#define TCP_LEN 20
#define TCP_SEQ 4
#define TCP_ACK_SEQ 8
#define TCP_DATA_OFFSET 12
#define TCP_FLAGS 13
#define TCP_WINDOW 14
#define TCP_CHECKSUM 16

/* The CRC is never part of data or len. */
struct frame {
	const uint8_t *data;
	size_t len;
	bool bad_crc;

	/* Set by frame_parse(). */
	bool tagged;
	uint8_t ip_version; /* 4, 6, or 0 if not IP */
	uint8_t proto; /* TCP or UDP if whole and unfragmented, or 0 */
	size_t l3;
	size_t l4;
	size_t l4_len;
};

void frame_parse(struct frame *frame, const uint8_t *data, size_t len);

/* A MAC's limit counts the CRC, and a VLAN tag may come on top. */
bool frame_exceeds(const struct frame *frame, size_t limit);

/* For a tagged frame. */
uint16_t frame_tag(const struct frame *frame);
void frame_copy_untagged(const struct frame *frame, uint8_t *to);

bool frame_has_l4_checksum(const struct frame *frame);

/* Each is 0 if the frame's checksum is right, and the right one if it is 0. */
uint16_t frame_ip4_checksum(const struct frame *frame);
uint16_t frame_l4_checksum(const struct frame *frame);

/* For a receiver whose driver sets no key. */
extern const uint8_t frame_default_key[FRAME_RSS_KEY_LEN];

uint32_t frame_toeplitz(const struct frame *frame, const uint8_t *key, bool with_ports);

#endif
