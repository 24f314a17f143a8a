// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"

#include "qapi/error.h"

#include "source.h"

/* A TCP sender emits trains of segments, which is what GRO and RSC merge. */
#define TCP_TRAIN 8

/* With 16 queues, this many tries for each wanted flow never fall short. */
#define TRIES_PER_FLOW 64
#define MIN_TRIES 4096

static void build(struct source *source, uint32_t pick, uint64_t n, struct frame *frame)
{
	const uint8_t *data;
	gsize len;

	if (!source->capture) {
		generate_frame(source, pick, n, frame);
		return;
	}
	data = g_bytes_get_data(source->capture->pdata[pick], &len);
	frame_parse(frame, data, len);
}

static bool reaches_queue(struct source *source, uint32_t pick, struct port *port)
{
	struct frame frame;

	if (source->request.queue == WIRE_NONE)
		return true;
	build(source, pick, 0, &frame);
	return (int)port->ops->steer(port, &frame) == source->request.queue;
}

static void choose(struct source *source, struct port *port)
{
	uint32_t wanted = source->request.flows;
	uint32_t tries = MAX(wanted * TRIES_PER_FLOW, MIN_TRIES);
	uint32_t pick;

	if (source->capture) {
		wanted = source->capture->len;
		tries = wanted;
	}
	for (pick = 0; pick < tries && source->picks->len < wanted; pick++)
		if (reaches_queue(source, pick, port))
			g_array_append_val(source->picks, pick);
}

struct source *source_new(const struct wire_request *request, GPtrArray *capture, struct port *port,
			  Error **errp)
{
	struct source *source = g_new0(struct source, 1);

	source->request = *request;
	source->mac = port->mac;
	source->capture = capture;
	source->picks = g_array_new(false, false, sizeof(uint32_t));
	choose(source, port);
	if (!source->picks->len) {
		error_setg(errp, "RSS steers none of this traffic to queue %d", request->queue);
		source_free(source);
		return NULL;
	}
	if (request->count == WIRE_ONE_PASS)
		source->request.count = source->picks->len;
	return source;
}

void source_free(struct source *source)
{
	if (source->capture)
		g_ptr_array_unref(source->capture);
	g_array_unref(source->picks);
	g_free(source);
}

void source_frame(struct source *source, uint64_t n, struct frame *frame)
{
	uint32_t bad_every = source->request.bad_every;
	uint32_t train = source->request.origin == WIRE_TCP ? TCP_TRAIN : 1;
	uint32_t flow = n / train % source->picks->len;
	uint64_t round = n / train / source->picks->len;

	build(source, g_array_index(source->picks, uint32_t, flow), round * train + n % train,
	      frame);
	frame->bad_crc = bad_every && (n + 1) % bad_every == 0;
}
