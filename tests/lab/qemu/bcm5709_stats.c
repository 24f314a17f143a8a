// SPDX-License-Identifier: GPL-2.0
/* The MAC's counters. They include frames that the firmware then discards. */
#include "qemu/osdep.h"

#include "bcm5709.h"

/* From the unicast counter to the one for this destination. */
static unsigned int cast_offset(const uint8_t *dest)
{
	if (is_broadcast_ether_addr(dest))
		return STAT_IN_BCAST - STAT_IN_UCAST;
	return is_multicast_ether_addr(dest) ? STAT_IN_MCAST - STAT_IN_UCAST : 0;
}

static unsigned int size_class(size_t octets)
{
	static const size_t longest[] = { 64, 127, 255, 511, 1023, 1522 };
	unsigned int i = 0;

	while (i < ARRAY_SIZE(longest) && octets > longest[i])
		i++;
	return i;
}

void bcm5709_count_arrival(struct bcm5709 *nic, const struct frame *frame)
{
	size_t octets = frame->len + FRAME_CRC_LEN;
	uint64_t *stats = nic->core.stats;

	stats[STAT_RX_SIZES + size_class(octets)]++;
	if (frame->bad_crc) {
		stats[STAT_FCS_ERRORS]++;
		stats[STAT_IN_BAD_OCTETS] += octets;
	} else {
		stats[STAT_IN_UCAST + cast_offset(frame->data)]++;
		stats[STAT_IN_OCTETS] += octets;
	}
}

void bcm5709_count_tx(struct bcm5709 *nic, const uint8_t *dest, size_t len)
{
	size_t octets = len + FRAME_CRC_LEN;
	uint64_t *stats = nic->core.stats;

	stats[STAT_TX_SIZES + size_class(octets)]++;
	stats[STAT_OUT_UCAST + cast_offset(dest)]++;
	stats[STAT_OUT_OCTETS] += octets;
	nic->card.port.stats.tx_frames++;
}

/* Silicon does this once a second. A test should not have to wait for that. */
void bcm5709_post_stats(struct bcm5709 *nic)
{
	uint64_t *stats = nic->core.stats;
	uint32_t block[STAT_WORDS];
	unsigned int i;

	if (!bcm5709_may_dma(nic))
		return;
	for (i = 0; i < STAT_WIDE_END; i += 2) {
		block[i] = cpu_to_le32(stats[i] >> 32);
		block[i + 1] = cpu_to_le32(stats[i]);
	}
	for (; i < STAT_WORDS; i++)
		block[i] = cpu_to_le32(stats[i]);
	pci_dma_write(&nic->card.pci, bcm5709_address(nic, HC_STATISTICS_ADDR), block,
		      sizeof(block));
}
