// SPDX-License-Identifier: GPL-2.0
/* Receive side scaling: which queue a frame goes to. */
#include "qemu/osdep.h"

#include "i82599.h"

/* The first that MRQC enables and the frame matches is used. */
static const struct hash_function {
	uint32_t mrqc;
	uint8_t ip_version;
	uint8_t proto; /* 0 hashes the addresses alone */
	uint8_t type;
} functions[] = {
	{ MRQC_TCP_IPV4, 4, IP_PROTO_TCP, RXD_RSS_TCP_IPV4 },
	{ MRQC_UDP_IPV4, 4, IP_PROTO_UDP, RXD_RSS_UDP_IPV4 },
	{ MRQC_IPV4, 4, 0, RXD_RSS_IPV4 },
	{ MRQC_TCP_IPV6, 6, IP_PROTO_TCP, RXD_RSS_TCP_IPV6 },
	{ MRQC_UDP_IPV6, 6, IP_PROTO_UDP, RXD_RSS_UDP_IPV6 },
	{ MRQC_IPV6, 6, 0, RXD_RSS_IPV6 },
};

static const struct hash_function *choose(uint32_t mrqc, const struct frame *frame)
{
	const struct hash_function *f;

	if ((mrqc & MRQC_MRQE) != MRQC_MRQE_RSS)
		return NULL;
	for (f = functions; f < functions + ARRAY_SIZE(functions); f++)
		if (mrqc & f->mrqc && f->ip_version == frame->ip_version &&
		    (!f->proto || f->proto == frame->proto))
			return f;
	return NULL;
}

struct i82599_rss i82599_rss(struct i82599 *nic, const struct frame *frame)
{
	const struct hash_function *function = choose(REG(nic, MRQC), frame);
	struct i82599_rss rss = {};
	uint8_t key[FRAME_RSS_KEY_LEN];
	size_t i;

	if (!function)
		return rss;
	for (i = 0; i < sizeof(key); i += 4)
		stl_le_p(key + i, REG(nic, RSSRK + i));
	rss.type = function->type;
	rss.hash = frame_toeplitz(frame, key, function->proto);
	rss.queue = i82599_byte(nic, RETA, rss.hash % RETA_ENTRIES) & 0xf;
	return rss;
}
