/* SPDX-License-Identifier: GPL-2.0 */
/* Merges TCP segments over IPv4 that are in order and adjacent on the wire. */
#ifndef LAB_MERGE_H
#define LAB_MERGE_H

#include "frame.h"

#define MERGE_MAX_LEN 0xffff

struct merge {
	struct frame frame;
	unsigned int queue;
	unsigned int segments; /* 0 if nothing is held */
	uint8_t data[MERGE_MAX_LEN];
};

/* Whether the frame may start or continue a merge. */
bool merge_accepts(const struct frame *frame);

/* Of a frame that merge_accepts(). */
size_t merge_header_len(const struct frame *frame);
size_t merge_payload_len(const struct frame *frame);

void merge_start(struct merge *merge, unsigned int queue, const struct frame *frame);

/* Whether the frame follows on, and the two together are within max_len. */
bool merge_fits(const struct merge *merge, const struct frame *frame, size_t max_len);
void merge_append(struct merge *merge, const struct frame *frame);

/* Makes merge->frame valid, and returns the segments that it holds. */
unsigned int merge_finish(struct merge *merge);

#endif
