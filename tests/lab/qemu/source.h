/* SPDX-License-Identifier: GPL-2.0 */
/* A run's frames: the Nth depends only on the request and on N. */
#ifndef LAB_SOURCE_H
#define LAB_SOURCE_H

#include "port.h"

struct source {
	struct wire_request request;
	const uint8_t *mac;
	GPtrArray *capture; /* of GBytes; NULL when frames are generated */
	GArray *picks; /* the flows, or the captured frames, to cycle through */
	uint8_t buffer[WIRE_MAX_FRAME + FRAME_VLAN_LEN];
};

/* Takes over the capture. Returns NULL if no frame would reach the queue. */
struct source *source_new(const struct wire_request *request, GPtrArray *capture, struct port *port,
			  Error **errp);
void source_free(struct source *source);

/* The frame's data lasts until the next call. */
void source_frame(struct source *source, uint64_t n, struct frame *frame);

/* generate.c: the Nth frame of a flow. */
void generate_frame(struct source *source, uint32_t flow, uint64_t n, struct frame *frame);

/* capture.c: the frames of a capture file. Closes @fd. */
GPtrArray *capture_read(int fd, Error **errp);

#endif
