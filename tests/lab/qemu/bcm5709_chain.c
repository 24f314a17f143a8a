// SPDX-License-Identifier: GPL-2.0
/* Descriptor chains: set up through contexts, and filled through doorbells. */
#include "qemu/osdep.h"

#include "bcm5709.h"

/* "offset" is from the first word of the chain's address, the high one. */
static void set_address(struct bcm5709_chain *chain, uint32_t offset, uint32_t value)
{
	if (offset == 0 || offset == 4)
		chain->page = deposit64(chain->page, offset ? 0 : 32, 32, value);
}

/* A TX context is longer than the stride, so an address has no one id. */
void bcm5709_context_write(struct bcm5709 *nic, uint32_t addr, uint32_t value)
{
	unsigned int q;

	for (q = 0; q < BCM5709_QUEUES; q++) {
		struct bcm5709_queue *queue = &nic->core.queues[q];
		uint32_t rx = addr - RX_CID(q) * CTX_STRIDE;
		uint32_t tx = addr - TX_CID(q) * CTX_STRIDE;

		set_address(&queue->rx, rx - CTX_RX_CHAIN, value);
		set_address(&queue->pages, rx - CTX_PAGE_CHAIN, value);
		set_address(&queue->tx, tx - CTX_TX_CHAIN, value);
		if (rx == CTX_PAGE_SIZES) {
			queue->head_size = value >> 16;
			queue->page_size = value;
		}
	}
}

/* After its first fill, the driver gives one buffer for each frame it has read. */
static void refill(struct bcm5709 *nic, unsigned int q, uint16_t index)
{
	struct bcm5709_chain *chain = &nic->core.queues[q].rx;
	unsigned int before = bcm5709_chain_owned(chain);
	uint64_t *unread = &nic->card.port.unread[q];

	chain->producer = index;
	*unread -= MIN(*unread, bcm5709_chain_owned(chain) - before);
	port_progress(&nic->card.port);
}

void bcm5709_doorbell(struct bcm5709 *nic, uint32_t addr, uint16_t index)
{
	uint32_t offset = addr % DOORBELL_STRIDE;
	uint32_t cid = addr / DOORBELL_STRIDE;
	unsigned int q;

	for (q = 0; q < BCM5709_QUEUES; q++) {
		struct bcm5709_queue *queue = &nic->core.queues[q];

		if (cid == RX_CID(q) && offset == CTX_RX_PRODUCER) {
			refill(nic, q, index);
		} else if (cid == RX_CID(q) && offset == CTX_PAGE_PRODUCER) {
			/* Pages come back first, so they need wake nobody. */
			queue->pages.producer = index;
		} else if (cid == TX_CID(q) && offset == CTX_TX_PRODUCER) {
			queue->tx.producer = index;
			bcm5709_tx(nic, queue);
		}
	}
}

unsigned int bcm5709_chain_owned(const struct bcm5709_chain *chain)
{
	uint16_t span = chain->producer - chain->consumer;
	unsigned int links = (chain->consumer % BD_PER_PAGE + span) / BD_PER_PAGE;

	return chain->page ? span - links : 0;
}

static struct bcm5709_bd read_next(struct bcm5709 *nic, struct bcm5709_chain *chain)
{
	unsigned int slot = chain->consumer++ % BD_PER_PAGE;
	uint8_t raw[BD_SIZE];

	pci_dma_read(&nic->card.pci, chain->page + slot * BD_SIZE, raw, BD_SIZE);
	return (struct bcm5709_bd){
		.addr = deposit64(ldl_le_p(raw + 4), 32, 32, ldl_le_p(raw)),
		.len = ldl_le_p(raw + 8),
		.flags = ldl_le_p(raw + 12),
	};
}

/* The chain must own a descriptor. */
struct bcm5709_bd bcm5709_chain_pop(struct bcm5709 *nic, struct bcm5709_chain *chain)
{
	struct bcm5709_bd bd = read_next(nic, chain);

	if (chain->consumer % BD_PER_PAGE == BD_PER_PAGE - 1)
		chain->page = read_next(nic, chain).addr;
	return bd;
}
