// SPDX-License-Identifier: GPL-2.0
/* Frames from a capture file. */
#include "qemu/osdep.h"

#include "qapi/error.h"

#include "pcap_file.h"
#include "source.h"

/* Longer than any NIC accepts, so a frame cut to this is still dropped. */
#define OVERSIZE (WIRE_MAX_FRAME * 2)

/* Zeros stand in for the sender's padding, and for what snaplen cut off. */
static void add_frame(uint8_t *frames, const struct pcap_pkthdr *header, const uint8_t *data)
{
	size_t len = CLAMP(header->len, WIRE_MIN_FRAME, OVERSIZE);
	uint8_t *copy = g_malloc0(len);

	memcpy(copy, data, MIN(header->caplen, len));
	g_ptr_array_add((GPtrArray *)frames, g_bytes_new_take(copy, len));
}

GPtrArray *capture_read(int fd, Error **errp)
{
	GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	struct qc_pcap_file file = { .frame = add_frame, .user = frames };

	if (!qc_pcap_read(&file, fd))
		return frames;
	error_setg(errp, "%s", file.error);
	g_ptr_array_unref(frames);
	return NULL;
}
