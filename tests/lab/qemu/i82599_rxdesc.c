// SPDX-License-Identifier: GPL-2.0
/* Writes a frame to a ring of advanced one-buffer descriptors. */
#include "qemu/osdep.h"

#include "i82599.h"

struct writeback {
	uint32_t info;
	uint32_t hash;
	uint32_t status;
	uint16_t len;
	uint16_t vlan;
};

static bool strips_tag(struct i82599 *nic, unsigned int queue, const struct frame *frame)
{
	return frame->tagged && REG(nic, RX_RING(queue) + RING_DCTL) & RXDCTL_VME;
}

size_t i82599_rx_buffer_size(struct i82599 *nic, unsigned int queue)
{
	return MAX(REG(nic, SRRCTL(queue)) & SRRCTL_BSIZEPACKET_KB, 1) * 1024;
}

size_t i82599_rx_dma_len(struct i82599 *nic, unsigned int queue, const struct frame *frame)
{
	return frame->len - (strips_tag(nic, queue, frame) ? FRAME_VLAN_LEN : 0);
}

uint32_t i82599_rx_descs(struct i82599 *nic, unsigned int queue, const struct frame *frame)
{
	return DIV_ROUND_UP(i82599_rx_dma_len(nic, queue, frame),
			    i82599_rx_buffer_size(nic, queue));
}

static uint32_t packet_type(const struct frame *frame)
{
	uint32_t type = 0;

	if (frame->ip_version == 6)
		type = RXD_TYPE_IPV6;
	else if (frame->ip_version == 4 && frame->l4 - frame->l3 > IP4_LEN)
		type = RXD_TYPE_IPV4 | RXD_TYPE_IPV4_OPTIONS;
	else if (frame->ip_version == 4)
		type = RXD_TYPE_IPV4;
	if (frame->proto)
		type |= frame->proto == IP_PROTO_TCP ? RXD_TYPE_TCP : RXD_TYPE_UDP;
	return type;
}

static uint32_t checksum_status(const struct frame *frame)
{
	bool udp = frame->proto == IP_PROTO_UDP;
	uint32_t status = 0;

	if (frame->ip_version == 4)
		status = RXD_IPCS | (frame_ip4_checksum(frame) ? RXD_IPE : 0);
	if (!frame_has_l4_checksum(frame))
		return status;
	status |= RXD_L4I | (udp ? RXD_UDPCS : 0);
	return status | (frame_l4_checksum(frame) ? RXD_L4E : 0);
}

/* Only a frame's last descriptor describes it. */
static struct writeback describe(struct i82599 *nic, const struct frame *frame)
{
	struct i82599_rss rss = i82599_rss(nic, frame);
	struct writeback last = {
		.info = rss.type | packet_type(frame),
		.hash = rss.hash,
		.status = RXD_DD | RXD_EOP | checksum_status(frame),
	};

	if (frame->bad_crc)
		last.status |= RXD_RXE;
	return last;
}

/*
 * Another vCPU may be polling this descriptor. Linux waits for its length and
 * DPDK for its DD bit, so those go last, and in a single store.
 */
static void complete(struct i82599 *nic, dma_addr_t desc, const struct writeback *wb)
{
	uint64_t low = wb->info | (uint64_t)wb->hash << 32;
	uint64_t high = wb->status | (uint64_t)wb->len << 32 | (uint64_t)wb->vlan << 48;

	stq_le_pci_dma(&nic->card.pci, desc, low, MEMTXATTRS_UNSPECIFIED);
	smp_wmb(); /* pairs with the driver's barrier after it sees the store */
	stq_le_pci_dma(&nic->card.pci, desc + 8, high, MEMTXATTRS_UNSPECIFIED);
}

static dma_addr_t fill_buffer(struct i82599 *nic, unsigned int queue, const uint8_t *data,
			      size_t len)
{
	dma_addr_t desc = i82599_ring_pop(nic, RX_RING(queue));
	uint64_t buffer;

	ldq_le_pci_dma(&nic->card.pci, desc, &buffer, MEMTXATTRS_UNSPECIFIED);
	pci_dma_write(&nic->card.pci, buffer, data, len);
	return desc;
}

static void scatter(struct i82599 *nic, unsigned int queue, const uint8_t *data, size_t len,
		    struct writeback last, unsigned int segments)
{
	size_t size = i82599_rx_buffer_size(nic, queue);
	/* RSCCNT is one more than the segments credited to a descriptor. */
	uint32_t merged = segments > 1 ? 1 << RXD_RSCCNT_SHIFT : 0;
	dma_addr_t desc;

	for (; len > size; data += size, len -= size) {
		struct writeback part = { merged, 0, RXD_DD, size, 0 };

		desc = fill_buffer(nic, queue, data, size);
		if (merged)
			part.status |= REG(nic, RX_RING(queue) + RING_HEAD) << RXD_NEXTP_SHIFT;
		complete(nic, desc, &part);
	}
	last.info |= merged * (segments + 1);
	last.len = len;
	complete(nic, fill_buffer(nic, queue, data, len), &last);
}

/* The ring must have i82599_rx_descs() descriptors to spare. */
void i82599_rx_write(struct i82599 *nic, unsigned int queue, const struct frame *frame,
		     unsigned int segments)
{
	size_t len = i82599_rx_dma_len(nic, queue, frame);
	struct writeback last = describe(nic, frame);
	uint8_t *untagged = NULL;

	if (strips_tag(nic, queue, frame)) {
		untagged = g_malloc(len);
		frame_copy_untagged(frame, untagged);
		last.status |= RXD_VP;
		last.vlan = frame_tag(frame);
	}
	scatter(nic, queue, untagged ?: frame->data, len, last, segments);
	g_free(untagged);
	nic->rx_written |= BIT(queue);
}
