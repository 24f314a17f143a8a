// SPDX-License-Identifier: GPL-2.0
/* Each event, counted in the NIC's registers and in the wire's own counts. */
#include "qemu/osdep.h"

#include "i82599.h"

bool i82599_is_counter(uint32_t addr)
{
	if (addr >= QPRC(0) && addr < QPRDC(QUEUE_COUNTERS))
		return addr % RING_STRIDE >= RING_COUNTERS;
	if (addr >= QPTC(0) && addr < QPTC(QUEUE_COUNTERS))
		return addr % RING_STRIDE == RING_COUNTERS;
	return (addr >= MPC0 && addr < STATS_END) ||
	       (addr >= QBTC(0) && addr < QBTC(QUEUE_COUNTERS));
}

static void add_octets(struct i82599 *nic, uint32_t addr, uint32_t octets)
{
	REG(nic, addr) += octets;
	if (REG(nic, addr) < octets)
		REG(nic, addr + 4)++;
}

/* Six registers: 64 octets, then up to 127, 255, 511, 1023, and more. */
static void add_to_size_bin(struct i82599 *nic, uint32_t first, size_t octets)
{
	unsigned int bin = octets <= 64 ? 0 : MIN(26 - clz32(octets), 5);

	REG(nic, first + 4 * bin)++;
}

/* RQSMR and TQSM give each queue one of 16 counters; after a reset, 0. */
static unsigned int counter_of(struct i82599 *nic, uint32_t map, unsigned int queue)
{
	return i82599_byte(nic, map, queue) % QUEUE_COUNTERS;
}

/* GPRC includes frames that are later missed, and drivers subtract those. */
void i82599_count_arrival(struct i82599 *nic, const struct frame *frame)
{
	size_t octets = frame->len + FRAME_CRC_LEN;

	REG(nic, TPR)++;
	add_octets(nic, TOR, octets);
	if (frame->bad_crc) {
		REG(nic, CRCERRS)++;
		return;
	}
	REG(nic, GPRC)++;
	add_octets(nic, GORC, octets);
	add_to_size_bin(nic, PRC64, octets);
	if (is_broadcast_ether_addr(frame->data))
		REG(nic, BPRC)++;
	else if (is_multicast_ether_addr(frame->data))
		REG(nic, MPRC)++;
}

void i82599_count_oversize(struct i82599 *nic)
{
	REG(nic, TPR)++;
	REG(nic, ROC)++;
	nic->card.port.stats.dropped_length++;
}

void i82599_count_fifo_drop(struct i82599 *nic)
{
	REG(nic, MPC0)++;
	nic->card.port.stats.dropped_fifo++;
}

void i82599_count_ring_drop(struct i82599 *nic, unsigned int queue)
{
	REG(nic, QPRDC(counter_of(nic, RQSMR, queue)))++;
	nic->card.port.stats.dropped_ring++;
}

void i82599_count_delivery(struct i82599 *nic, unsigned int queue, size_t len)
{
	unsigned int counter = counter_of(nic, RQSMR, queue);

	REG(nic, QPRC(counter))++;
	add_octets(nic, QBRC(counter), len);
	port_count_delivery(&nic->card.port, queue);
}

void i82599_count_tx(struct i82599 *nic, unsigned int queue, size_t len)
{
	unsigned int counter = counter_of(nic, TQSM, queue);

	REG(nic, TPT)++;
	REG(nic, GPTC)++;
	add_octets(nic, GOTC, len + FRAME_CRC_LEN);
	add_to_size_bin(nic, PTC64, len + FRAME_CRC_LEN);
	REG(nic, QPTC(counter))++;
	add_octets(nic, QBTC(counter), len);
	nic->card.port.stats.tx_frames++;
}
