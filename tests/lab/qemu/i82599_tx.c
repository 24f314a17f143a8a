// SPDX-License-Identifier: GPL-2.0
/* The transmit path: frames are counted and completed, not sent. */
#include "qemu/osdep.h"

#include "i82599.h"

struct doorbell {
	int64_t due_ns;
	unsigned int queue;
	uint32_t tail;
};

static bool is_context(uint32_t command)
{
	return command & TXD_DEXT && (command & TXD_DTYP) == TXD_DTYP_CONTEXT;
}

/* Returns whether the descriptor asked for its status to be reported. */
static bool consume(struct i82599 *nic, unsigned int queue)
{
	dma_addr_t desc = i82599_ring_pop(nic, TX_RING(queue));
	uint32_t command;

	ldl_le_pci_dma(&nic->card.pci, desc + TXD_COMMAND, &command, MEMTXATTRS_UNSPECIFIED);
	if (is_context(command))
		return false;
	nic->tx_len[queue] += command & TXD_LEN;
	if (command & TXD_EOP) {
		i82599_count_tx(nic, queue, MAX(nic->tx_len[queue], WIRE_MIN_FRAME));
		nic->tx_len[queue] = 0;
	}
	if (!(command & TXD_RS))
		return false;
	stl_le_pci_dma(&nic->card.pci, desc + TXD_STATUS, TXD_DD, MEMTXATTRS_UNSPECIFIED);
	return true;
}

static void complete(struct i82599 *nic, unsigned int queue, uint32_t tail)
{
	bool report = false;

	while (i82599_ring_owned(nic, TX_RING(queue)) &&
	       REG(nic, TX_RING(queue) + RING_HEAD) != tail)
		report |= consume(nic, queue);
	if (report)
		i82599_irq_raise_tx(nic, queue);
}

void i82599_tx_due(void *opaque)
{
	struct i82599 *nic = opaque;
	struct doorbell *next;

	while ((next = g_queue_peek_head(&nic->doorbells))) {
		if (next->due_ns > qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL)) {
			timer_mod(nic->tx_timer, next->due_ns);
			return;
		}
		complete(nic, next->queue, next->tail);
		g_free(g_queue_pop_head(&nic->doorbells));
	}
}

void i82599_tx(struct i82599 *nic, unsigned int queue)
{
	struct doorbell *doorbell = g_new(struct doorbell, 1);

	*doorbell = (struct doorbell){
		.due_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + nic->tx_delay_ns,
		.queue = queue,
		.tail = REG(nic, TX_RING(queue) + RING_TAIL),
	};
	g_queue_push_tail(&nic->doorbells, doorbell);
	i82599_tx_due(nic);
}

void i82599_tx_reset(struct i82599 *nic)
{
	memset(nic->tx_len, 0, sizeof(nic->tx_len));
	while (!g_queue_is_empty(&nic->doorbells))
		g_free(g_queue_pop_head(&nic->doorbells));
}

void i82599_set_tx_delay(struct port *port, int64_t ns)
{
	port_to_i82599(port)->tx_delay_ns = ns;
}
