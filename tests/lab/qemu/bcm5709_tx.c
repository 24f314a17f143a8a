// SPDX-License-Identifier: GPL-2.0
/* The transmit path: frames are counted and completed at once, not sent. */
#include "qemu/osdep.h"

#include "bcm5709.h"

static void consume(struct bcm5709 *nic, struct bcm5709_queue *queue)
{
	struct bcm5709_bd bd = bcm5709_chain_pop(nic, &queue->tx);

	if (!queue->tx_len)
		pci_dma_read(&nic->card.pci, bd.addr, queue->tx_dest, ETH_ALEN);
	queue->tx_len += bd.len & BD_TX_LEN;
	if (!(bd.flags & BD_TX_END))
		return;
	bcm5709_count_tx(nic, queue->tx_dest, MAX(queue->tx_len, WIRE_MIN_FRAME));
	bcm5709_backlog_add(&queue->tx_backlog);
	queue->tx_len = 0;
}

void bcm5709_tx(struct bcm5709 *nic, struct bcm5709_queue *queue)
{
	while (bcm5709_may_dma(nic) && bcm5709_chain_owned(&queue->tx))
		consume(nic, queue);
	bcm5709_post_stats(nic);
	bcm5709_coalesce(nic);
}
