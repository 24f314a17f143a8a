// SPDX-License-Identifier: GPL-2.0
/*
 * Writes a frame to the driver's buffers: a header and as much as fits to one
 * from the RX chain, and the rest to pages from the page chain.
 */
#include "qemu/osdep.h"

#include "bcm5709.h"

static bool strips_tag(struct bcm5709 *nic, const struct frame *frame)
{
	return frame->tagged && !(REG(nic, EMAC_RX_MODE) & EMAC_KEEP_VLAN_TAG);
}

/* The CRC takes up room, though the model leaves it as zeros. */
static size_t stored_len(struct bcm5709 *nic, const struct frame *frame)
{
	return frame->len + FRAME_CRC_LEN - (strips_tag(nic, frame) ? FRAME_VLAN_LEN : 0);
}

static unsigned int pages_for(const struct bcm5709_queue *queue, size_t len)
{
	if (!queue->page_size || len <= queue->head_size)
		return 0;
	return DIV_ROUND_UP(len - queue->head_size, queue->page_size);
}

bool bcm5709_rx_fits(struct bcm5709 *nic, unsigned int q, const struct frame *frame)
{
	struct bcm5709_queue *queue = &nic->core.queues[q];

	return bcm5709_chain_owned(&queue->rx) &&
	       bcm5709_chain_owned(&queue->pages) >=
		       pages_for(queue, FHDR_SIZE + stored_len(nic, frame));
}

static uint32_t protocol_status(const struct frame *frame)
{
	uint32_t status = frame->ip_version ? FHDR_IP_DATAGRAM : 0;
	bool tcp = frame->proto == IP_PROTO_TCP;

	if (frame->proto)
		status |= tcp ? FHDR_TCP_SEGMENT : FHDR_UDP_DATAGRAM;
	if (frame_has_l4_checksum(frame) && frame_l4_checksum(frame))
		status |= tcp ? FHDR_TCP_XSUM_ERROR : FHDR_UDP_XSUM_ERROR;
	return status;
}

static void compose(struct bcm5709 *nic, const struct bcm5709_rss *rss, const struct frame *frame,
		    uint8_t *image)
{
	uint32_t status = protocol_status(frame);

	if (rss->hashed)
		status |= FHDR_RSS_HASH;
	if (frame->bad_crc)
		status |= FHDR_BAD_CRC;
	if (frame->tagged) {
		status |= FHDR_L2_VLAN_TAG;
		stw_le_p(image + FHDR_VLAN_TAG, frame_tag(frame));
	}
	stl_le_p(image + FHDR_STATUS, status);
	stl_le_p(image + FHDR_HASH, rss->hash);
	stw_le_p(image + FHDR_PKT_LEN, stored_len(nic, frame));
	if (strips_tag(nic, frame))
		frame_copy_untagged(frame, image + FHDR_SIZE);
	else
		memcpy(image + FHDR_SIZE, frame->data, frame->len);
}

/* Returns how much the chain's next buffer took. */
static size_t fill(struct bcm5709 *nic, struct bcm5709_chain *chain, const uint8_t *data,
		   size_t len)
{
	struct bcm5709_bd bd = bcm5709_chain_pop(nic, chain);

	len = MIN(len, bd.len);
	pci_dma_write(&nic->card.pci, bd.addr, data, len);
	return len;
}

/* bcm5709_rx_fits() must hold. */
void bcm5709_rx_write(struct bcm5709 *nic, const struct bcm5709_rss *rss, const struct frame *frame)
{
	struct bcm5709_queue *queue = &nic->core.queues[rss->queue];
	size_t len = FHDR_SIZE + stored_len(nic, frame);
	unsigned int pages = pages_for(queue, len);
	uint8_t *image = g_malloc0(len);
	size_t done;

	compose(nic, rss, frame, image);
	done = fill(nic, &queue->rx, image, len);
	while (pages--)
		done += fill(nic, &queue->pages, image + done, len - done);
	g_free(image);
}
