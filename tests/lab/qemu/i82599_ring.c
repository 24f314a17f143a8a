// SPDX-License-Identifier: GPL-2.0
/* Descriptor rings. The NIC owns from the head up to, not with, the tail. */
#include "qemu/osdep.h"

#include "i82599.h"

/* In descriptors; 0 if the ring cannot be used. */
uint32_t i82599_ring_size(struct i82599 *nic, uint32_t ring)
{
	if (!(REG(nic, ring + RING_DCTL) & DCTL_ENABLE) || !is_bus_master(&nic->card.pci))
		return 0;
	return REG(nic, ring + RING_LEN) / DESC_SIZE;
}

uint32_t i82599_ring_owned(struct i82599 *nic, uint32_t ring)
{
	uint32_t size = i82599_ring_size(nic, ring);
	uint32_t head = REG(nic, ring + RING_HEAD);
	uint32_t tail = REG(nic, ring + RING_TAIL);

	if (head >= size || tail >= size)
		return 0;
	return (tail + size - head) % size;
}

/* Returns the address of the head descriptor, which must be owned. */
dma_addr_t i82599_ring_pop(struct i82599 *nic, uint32_t ring)
{
	uint32_t head = REG(nic, ring + RING_HEAD);
	dma_addr_t base = deposit64(REG(nic, ring + RING_BAL), 32, 32, REG(nic, ring + RING_BAH));

	REG(nic, ring + RING_HEAD) = head + 1 < i82599_ring_size(nic, ring) ? head + 1 : 0;
	return base + head * DESC_SIZE;
}
