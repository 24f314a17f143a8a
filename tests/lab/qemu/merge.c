// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"

#include "merge.h"

size_t merge_header_len(const struct frame *frame)
{
	return frame->l4 + (frame->data[frame->l4 + TCP_DATA_OFFSET] >> 4) * 4;
}

static size_t end_of_payload(const struct frame *frame)
{
	return frame->l4 + frame->l4_len;
}

size_t merge_payload_len(const struct frame *frame)
{
	return end_of_payload(frame) - merge_header_len(frame);
}

bool merge_accepts(const struct frame *frame)
{
	return frame->proto == IP_PROTO_TCP && frame->ip_version == 4 &&
	       frame->l4 - frame->l3 == IP4_LEN && !frame->bad_crc &&
	       frame->data[frame->l4 + TCP_FLAGS] == TH_ACK &&
	       merge_header_len(frame) >= frame->l4 + TCP_LEN &&
	       merge_header_len(frame) < end_of_payload(frame) && !frame_ip4_checksum(frame) &&
	       !frame_l4_checksum(frame);
}

static bool same(const struct frame *a, const struct frame *b, size_t start, size_t end)
{
	return !memcmp(a->data + start, b->data + start, end - start);
}

static bool continues(const struct frame *held, const struct frame *frame)
{
	size_t tcp = frame->l4;
	uint32_t expected;

	if (held->l4 != tcp || !same(held, frame, 0, frame->l3))
		return false;
	expected = ldl_be_p(held->data + tcp + TCP_SEQ) + merge_payload_len(held);
	return same(held, frame, frame->l3 + IP4_SOURCE, tcp + TCP_SEQ) &&
	       same(held, frame, tcp + TCP_ACK_SEQ, tcp + TCP_CHECKSUM) &&
	       same(held, frame, tcp + TCP_LEN, merge_header_len(frame)) &&
	       (uint32_t)ldl_be_p(frame->data + tcp + TCP_SEQ) == expected;
}

void merge_start(struct merge *merge, unsigned int queue, const struct frame *frame)
{
	merge->frame = *frame;
	merge->frame.data = memcpy(merge->data, frame->data, frame->len);
	merge->queue = queue;
	merge->segments = 1;
}

bool merge_fits(const struct merge *merge, const struct frame *frame, size_t max_len)
{
	return merge->segments && continues(&merge->frame, frame) &&
	       end_of_payload(&merge->frame) + merge_payload_len(frame) <=
		       MIN(max_len, MERGE_MAX_LEN);
}

void merge_append(struct merge *merge, const struct frame *frame)
{
	struct frame *held = &merge->frame;
	size_t len = merge_payload_len(frame);

	memcpy(merge->data + end_of_payload(held), frame->data + merge_header_len(frame), len);
	held->l4_len += len;
	held->len = MAX(end_of_payload(held), held->len);
	merge->segments++;
}

static void rewrite_headers(struct merge *merge)
{
	uint8_t *ip = merge->data + merge->frame.l3;
	uint8_t *tcp = merge->data + merge->frame.l4;

	stw_be_p(ip + IP4_TOTAL_LEN, IP4_LEN + merge->frame.l4_len);
	stw_be_p(ip + IP4_CHECKSUM, 0);
	stw_be_p(ip + IP4_CHECKSUM, frame_ip4_checksum(&merge->frame));
	stw_be_p(tcp + TCP_CHECKSUM, 0);
	stw_be_p(tcp + TCP_CHECKSUM, frame_l4_checksum(&merge->frame));
}

unsigned int merge_finish(struct merge *merge)
{
	unsigned int segments = merge->segments;

	if (segments > 1)
		rewrite_headers(merge);
	merge->segments = 0;
	return segments;
}
