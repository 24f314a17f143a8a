// SPDX-License-Identifier: GPL-2.0
/* Receive side coalescing, the 82599's LRO, with one context. */
#include "qemu/osdep.h"

#include "i82599.h"

static size_t max_len(struct i82599 *nic, unsigned int queue)
{
	static const uint8_t max_descs[] = { 1, 4, 8, 16 };

	return max_descs[extract32(REG(nic, RSCCTL(queue)), 2, 2)] *
	       i82599_rx_buffer_size(nic, queue);
}

void i82599_rsc_close(struct i82599 *nic)
{
	unsigned int segments = merge_finish(&nic->rsc);

	if (segments)
		i82599_rx_write(nic, nic->rsc.queue, &nic->rsc.frame, segments);
}

/* If this returns false, no earlier frame is still held back. */
bool i82599_rsc_take(struct i82599 *nic, unsigned int queue, const struct frame *frame)
{
	struct merge *rsc = &nic->rsc;
	bool wanted = REG(nic, RSCCTL(queue)) & RSCCTL_RSCEN && merge_accepts(frame);

	if (wanted && rsc->segments + 1 < RXD_RSCCNT_MAX &&
	    merge_fits(rsc, frame, max_len(nic, rsc->queue))) {
		merge_append(rsc, frame);
		return true;
	}
	i82599_rsc_close(nic);
	if (wanted)
		merge_start(rsc, queue, frame);
	return wanted;
}

/* The descriptors that closing the context will use. */
uint32_t i82599_rsc_reserved(struct i82599 *nic, unsigned int queue)
{
	if (!nic->rsc.segments || nic->rsc.queue != queue)
		return 0;
	return i82599_rx_descs(nic, queue, &nic->rsc.frame);
}
