// SPDX-License-Identifier: GPL-2.0
/*
 * Hands frames to the device. One that finds no buffer is dropped here, where
 * the guest cannot count it, as by a tap with no queue of its own.
 */
#include "qemu/osdep.h"

#include "qapi/error.h"
#include "qapi/qapi-commands-net.h"

#include "vnet.h"

static unsigned int rx_queues(struct port *port)
{
	return port_to_vnet(port)->nic->curr_queue_pairs;
}

static unsigned int rx_steer(struct port *port, const struct frame *frame)
{
	if (!frame->ip_version)
		return 0;
	return frame_toeplitz(frame, frame_default_key, frame->proto) % rx_queues(port);
}

static bool is_receiving(struct vnet *vnet, unsigned int queue)
{
	return !vnet->clients[queue]->link_down && vnet_queue_is_on(vnet, queue);
}

/* The device's own test. If that failed, QEMU would queue the frame. */
static bool ring_has_room(struct vnet *vnet, unsigned int queue, size_t len)
{
	VirtQueue *vq = vnet->nic->vqs[queue].rx_vq;
	unsigned int room;

	if (!vnet->nic->mergeable_rx_bufs)
		return !virtio_queue_empty(vq);
	len += vnet->nic->guest_hdr_len;
	virtqueue_get_avail_bytes(vq, &room, NULL, len, 0);
	return room >= len;
}

static struct virtio_net_hdr describe(const struct frame *frame, uint16_t gso_size)
{
	struct virtio_net_hdr header = {};

	if (frame_has_l4_checksum(frame) && !frame_l4_checksum(frame))
		header.flags = VIRTIO_NET_HDR_F_DATA_VALID;
	if (gso_size) {
		header.gso_type = VIRTIO_NET_HDR_GSO_TCPV4;
		header.gso_size = cpu_to_le16(gso_size);
		header.hdr_len = cpu_to_le16(merge_header_len(frame));
	}
	return header;
}

static unsigned int buffers_taken(struct vnet *vnet, unsigned int queue)
{
	return virtio_queue_get_last_avail_idx(VIRTIO_DEVICE(vnet->nic), 2 * queue);
}

/* The device silently drops a frame that is longer than a lone buffer. */
static void deliver(struct vnet *vnet, unsigned int queue, const struct frame *frame,
		    unsigned int segments)
{
	struct virtio_net_hdr header = describe(frame, segments > 1 ? vnet->gso_size : 0);
	struct iovec iov[] = {
		{ &header, sizeof(header) },
		{ (void *)frame->data, frame->len },
	};
	unsigned int before = buffers_taken(vnet, queue);

	qemu_sendv_packet(vnet->clients[queue], iov, ARRAY_SIZE(iov));
	if (buffers_taken(vnet, queue) == before)
		vnet->port.stats.dropped_length += segments;
	else
		while (segments--)
			port_count_delivery(&vnet->port, queue);
}

static void close_merge(struct vnet *vnet)
{
	unsigned int segments = merge_finish(&vnet->merge);

	if (segments)
		deliver(vnet, vnet->merge.queue, &vnet->merge.frame, segments);
}

static bool wants_merge(struct vnet *vnet, const struct frame *frame)
{
	return vnet->port.gso && vnet->guest_takes_gso && merge_accepts(frame);
}

/* Every segment but the last must be gso_size long. */
static bool may_extend(struct vnet *vnet, const struct frame *frame)
{
	struct merge *merge = &vnet->merge;

	return merge->segments && wants_merge(vnet, frame) &&
	       merge_payload_len(frame) <= vnet->gso_size &&
	       merge_payload_len(&merge->frame) % vnet->gso_size == 0 &&
	       ring_has_room(vnet, merge->queue, merge->frame.len + merge_payload_len(frame));
}

/* Returns whether the frame has a place. If it joins no merge, that closes. */
static bool make_room(struct vnet *vnet, unsigned int queue, const struct frame *frame)
{
	if (may_extend(vnet, frame) && merge_fits(&vnet->merge, frame, MERGE_MAX_LEN))
		return true;
	close_merge(vnet);
	return ring_has_room(vnet, queue, frame->len);
}

static bool rx_has_room(struct port *port, const struct frame *frame)
{
	struct vnet *vnet = port_to_vnet(port);
	unsigned int queue = rx_steer(port, frame);

	return is_receiving(vnet, queue) && make_room(vnet, queue, frame);
}

static void rx_receive(struct port *port, const struct frame *frame)
{
	struct vnet *vnet = port_to_vnet(port);
	unsigned int queue = rx_steer(port, frame);

	if (!is_receiving(vnet, queue)) {
		port->stats.dropped_down++;
	} else if (!make_room(vnet, queue, frame)) {
		port->stats.dropped_ring++;
	} else if (vnet->merge.segments) {
		merge_append(&vnet->merge, frame);
	} else if (wants_merge(vnet, frame)) {
		merge_start(&vnet->merge, queue, frame);
		vnet->gso_size = merge_payload_len(frame);
	} else {
		deliver(vnet, queue, frame, 1);
	}
}

/* The device has already interrupted, for the first frame of each queue. */
static void rx_flush(struct port *port)
{
	close_merge(port_to_vnet(port));
	vnet_watch(port_to_vnet(port));
}

static void set_link(struct port *port, bool up)
{
	qmp_set_link(port_to_vnet(port)->device.id, up, &error_abort);
	port_progress(port);
}

const struct port_ops vnet_port_ops = {
	.has_room = rx_has_room,
	.receive = rx_receive,
	.flush = rx_flush,
	.steer = rx_steer,
	.queues = rx_queues,
	.state = vnet_state,
	.set_link = set_link,
	.hosted = true,
};
