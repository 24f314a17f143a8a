// SPDX-License-Identifier: GPL-2.0
/*
 * The receive path: whether a frame is delivered, buffered or dropped.
 *
 * When its ring is full, a frame is dropped at once if the queue has DROP_EN
 * (QPRDC). If not, it waits in the packet buffer, which all queues share, and
 * holds up every frame behind it until that overflows (MPC).
 */
#include "qemu/osdep.h"

#include "i82599.h"

#define STANDARD_FRAME 1518

/* A poll-mode driver keeps up to this many used descriptors to itself. */
#define POLLED_SLACK 128

static unsigned int rx_steer(struct port *port, const struct frame *frame)
{
	return i82599_rss(port_to_i82599(port), frame).queue;
}

static bool is_receiving(struct i82599 *nic)
{
	return nic->card.link_up && REG(nic, RXCTRL) & RXCTRL_RXEN;
}

static bool is_oversize(struct i82599 *nic, const struct frame *frame)
{
	size_t limit = STANDARD_FRAME;

	if (REG(nic, HLREG0) & HLREG0_JUMBOEN)
		limit = REG(nic, MAXFRS) >> MAXFRS_SHIFT;
	return frame_exceeds(frame, limit);
}

static bool ring_has_room(struct i82599 *nic, unsigned int queue, const struct frame *frame)
{
	return i82599_ring_owned(nic, RX_RING(queue)) >=
	       i82599_rx_descs(nic, queue, frame) + i82599_rsc_reserved(nic, queue);
}

/* Returns false if the frame has to wait. */
static bool leave_fifo(struct i82599 *nic, const struct frame *frame)
{
	unsigned int queue = rx_steer(&nic->card.port, frame);

	if (!i82599_ring_size(nic, RX_RING(queue))) {
		nic->card.port.stats.dropped_down++;
	} else if (ring_has_room(nic, queue, frame)) {
		if (!i82599_rsc_take(nic, queue, frame))
			i82599_rx_write(nic, queue, frame, 1);
		i82599_count_delivery(nic, queue, i82599_rx_dma_len(nic, queue, frame));
	} else if (REG(nic, SRRCTL(queue)) & SRRCTL_DROP_EN) {
		i82599_count_ring_drop(nic, queue);
	} else {
		return false;
	}
	return true;
}

static void fifo_push(struct i82599 *nic, const struct frame *frame)
{
	struct frame *copy;

	if (nic->fifo_bytes + frame->len > REG(nic, RXPBSIZE0)) {
		i82599_count_fifo_drop(nic);
		return;
	}
	copy = g_malloc(sizeof(*copy) + frame->len);
	*copy = *frame;
	copy->data = memcpy(copy + 1, frame->data, frame->len);
	g_queue_push_tail(&nic->fifo, copy);
	nic->fifo_bytes += frame->len;
}

static void fifo_pop(struct i82599 *nic)
{
	struct frame *frame = g_queue_pop_head(&nic->fifo);

	nic->fifo_bytes -= frame->len;
	g_free(frame);
}

static bool rx_has_room(struct port *port, const struct frame *frame)
{
	struct i82599 *nic = port_to_i82599(port);

	return is_receiving(nic) && !nic->fifo_bytes &&
	       (is_oversize(nic, frame) || ring_has_room(nic, rx_steer(port, frame), frame));
}

static void rx_receive(struct port *port, const struct frame *frame)
{
	struct i82599 *nic = port_to_i82599(port);

	if (!is_receiving(nic)) {
		port->stats.dropped_down++;
	} else if (is_oversize(nic, frame)) {
		i82599_count_oversize(nic);
	} else {
		i82599_count_arrival(nic, frame);
		if (nic->fifo_bytes || !leave_fifo(nic, frame))
			fifo_push(nic, frame);
	}
}

static void rx_flush(struct port *port)
{
	struct i82599 *nic = port_to_i82599(port);

	i82599_rsc_close(nic);
	nic->rx_used |= nic->rx_written;
	for (; nic->rx_written; nic->rx_written &= nic->rx_written - 1)
		i82599_irq_raise_rx(nic, ctz32(nic->rx_written));
}

static enum port_state queue_state(struct i82599 *nic, unsigned int queue)
{
	uint32_t size = i82599_ring_size(nic, RX_RING(queue));
	uint32_t used = size - i82599_ring_owned(nic, RX_RING(queue));
	enum port_state state = i82599_irq_rx_state(nic, queue);

	if (!size)
		return PORT_IDLE;
	return state == PORT_POLLED && used > POLLED_SLACK ? PORT_BUSY : state;
}

static enum port_state rx_state(struct port *port)
{
	struct i82599 *nic = port_to_i82599(port);
	enum port_state state = nic->fifo_bytes ? PORT_BUSY : PORT_IDLE;
	unsigned int queue;

	for (queue = 0; queue < WIRE_QUEUES; queue++)
		state = MIN(state, queue_state(nic, queue));
	return state;
}

static unsigned int rx_queues(struct port *port)
{
	unsigned int count = WIRE_QUEUES;

	while (count && !i82599_ring_size(port_to_i82599(port), RX_RING(count - 1)))
		count--;
	return count;
}

const struct port_ops i82599_port_ops = {
	.has_room = rx_has_room,
	.receive = rx_receive,
	.flush = rx_flush,
	.steer = rx_steer,
	.queues = rx_queues,
	.state = rx_state,
	.set_link = i82599_set_link,
	.set_tx_delay = i82599_set_tx_delay,
};

/* The driver has returned descriptors, or switched something on or off. */
void i82599_rx_resume(struct i82599 *nic)
{
	while (nic->fifo_bytes && leave_fifo(nic, g_queue_peek_head(&nic->fifo)))
		fifo_pop(nic);
	rx_flush(&nic->card.port);
	port_progress(&nic->card.port);
}

void i82599_rx_reset(struct i82599 *nic)
{
	nic->rx_used = 0;
	port_reset_rings(&nic->card.port);
	/* With every ring now disabled, this empties the packet buffer. */
	i82599_rx_resume(nic);
}
