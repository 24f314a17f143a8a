// SPDX-License-Identifier: GPL-2.0
/*
 * The driver's progress. A virtio driver ends a poll with no register write,
 * and the device tells its back end of no refill, so during a run a timer reads
 * the RX virtqueues in guest memory.
 */
#include "qemu/osdep.h"

#include "qemu/timer.h"
#include "standard-headers/linux/virtio_ring.h"

#include "vnet.h"

/* The fastest driver takes less than half of a ring in this time. */
#define WATCH_TICK_NS (5 * SCALE_US)

/* A poll-mode driver keeps up to this many used buffers to itself. */
#define POLLED_SLACK 64

#define AVAIL(member) offsetof(struct vring_avail, member)

static uint16_t read_word(VirtIODevice *vdev, hwaddr addr)
{
	uint16_t word;

	lduw_le_dma(vdev->dma_as, addr, &word, MEMTXATTRS_UNSPECIFIED);
	return word;
}

/* All zeros for a queue that is off. Even virtqueues receive. */
static struct vnet_ring read_ring(struct vnet *vnet, unsigned int queue)
{
	VirtIODevice *vdev = VIRTIO_DEVICE(vnet->nic);
	struct vnet_ring ring = {};
	hwaddr avail, used;

	if (!vnet_queue_is_on(vnet, queue))
		return ring;
	avail = virtio_queue_get_avail_addr(vdev, 2 * queue);
	used = virtio_queue_get_used_addr(vdev, 2 * queue);
	ring.size = virtio_queue_get_num(vdev, 2 * queue);
	ring.avail_flags = read_word(vdev, avail + AVAIL(flags));
	ring.avail_index = read_word(vdev, avail + AVAIL(idx));
	ring.used_event = read_word(vdev, avail + AVAIL(ring[ring.size]));
	ring.used_index = read_word(vdev, used + offsetof(struct vring_used, idx));
	return ring;
}

/*
 * Linux asks for an interrupt at the next used buffer only when a poll has
 * emptied the ring. That proves nothing once the 16-bit index has lapped an old
 * request, and DPDK asks for none. Both refill as they go.
 */
static enum port_state queue_state(struct vnet *vnet, unsigned int queue)
{
	struct vnet_ring *ring = &vnet->seen[queue];
	uint16_t spare = ring->avail_index - ring->used_index;

	if (!(ring->avail_flags & VRING_AVAIL_F_NO_INTERRUPT)) {
		if (ring->used_event != ring->used_index)
			return PORT_BUSY;
		if (vnet->used_since_event[queue] <= INT16_MAX)
			return PORT_IDLE;
	}
	return ring->size - spare > POLLED_SLACK ? PORT_BUSY : PORT_POLLED;
}

/* Returns whether anything has changed since the last look. */
static bool look(struct vnet *vnet, unsigned int queue)
{
	struct vnet_ring ring = read_ring(vnet, queue);
	struct vnet_ring *seen = &vnet->seen[queue];
	bool changed = memcmp(&ring, seen, sizeof(ring));

	if (ring.used_event != seen->used_event || ring.size != seen->size)
		vnet->used_since_event[queue] = 0;
	else
		vnet->used_since_event[queue] += (uint16_t)(ring.used_index - seen->used_index);
	*seen = ring;
	if (!ring.size)
		port_reset_ring(&vnet->port, queue);
	else if (queue_state(vnet, queue) == PORT_IDLE)
		vnet->port.unread[queue] = 0;
	return changed;
}

enum port_state vnet_state(struct port *port)
{
	struct vnet *vnet = port_to_vnet(port);
	enum port_state state = PORT_IDLE;
	unsigned int queue;

	/* The run now waits for a change from just what it is told here. */
	for (queue = 0; queue < vnet->queues; queue++) {
		look(vnet, queue);
		state = MIN(state, queue_state(vnet, queue));
	}
	vnet_watch(vnet);
	return state;
}

void vnet_watch(struct vnet *vnet)
{
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

	if (vnet->port.run && !timer_pending(vnet->watch_timer))
		timer_mod(vnet->watch_timer, now + port_period(WATCH_TICK_NS));
}

void vnet_watch_tick(void *opaque)
{
	struct vnet *vnet = opaque;
	bool changed = false;
	unsigned int queue;

	for (queue = 0; queue < vnet->queues; queue++)
		changed |= look(vnet, queue);
	if (changed)
		port_progress(&vnet->port);
	vnet_watch(vnet);
}
