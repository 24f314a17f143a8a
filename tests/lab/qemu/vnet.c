// SPDX-License-Identifier: GPL-2.0
/* The back end, as a device whose id serves as virtio-net's "netdev". */
#include "qemu/osdep.h"

#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/iov.h"

#include "vnet.h"

#define TYPE_LAB_VNET "lab-vnet"

struct client {
	NetClientState nc;
	struct vnet *vnet;
};

static struct vnet *client_to_vnet(NetClientState *nc)
{
	return container_of(nc, struct client, nc)->vnet;
}

/* The guest's frames are counted, not sent. */
static ssize_t transmit(NetClientState *nc, const struct iovec *iov, int count)
{
	client_to_vnet(nc)->port.stats.tx_frames++;
	return iov_size(iov, count);
}

static bool has_vnet_hdr(NetClientState *nc)
{
	return true;
}

/* The first that a back end hears of its device. */
static void using_vnet_hdr(NetClientState *nc, bool enable)
{
	struct vnet *vnet = client_to_vnet(nc);

	vnet->nic = VIRTIO_NET(qemu_get_nic_opaque(nc->peer));
	vnet->port.mac = vnet->nic->nic_conf.macaddr.a;
}

static void set_offload(NetClientState *nc, int csum, int tso4, int tso6, int ecn, int ufo)
{
	client_to_vnet(nc)->guest_takes_gso = tso4;
}

/* Offered no other length, the device expects a plain virtio_net_hdr. */
static NetClientInfo client_info = {
	.type = NET_CLIENT_DRIVER_NONE,
	.size = sizeof(struct client),
	.receive_iov = transmit,
	.has_vnet_hdr = has_vnet_hdr,
	.using_vnet_hdr = using_vnet_hdr,
	.set_offload = set_offload,
};

static void vnet_realize(DeviceState *device, Error **errp)
{
	struct vnet *vnet = OBJECT_CHECK(struct vnet, device, TYPE_LAB_VNET);
	unsigned int queue;

	if (!device->id || !vnet->queues || vnet->queues > WIRE_QUEUES) {
		error_setg(errp, "the back end needs an id, and 1 to %d queues", WIRE_QUEUES);
		return;
	}
	vnet->port.ops = &vnet_port_ops;
	if (!port_attach(&vnet->port, vnet->wire, errp))
		return;
	for (queue = 0; queue < vnet->queues; queue++) {
		NetClientState *nc = qemu_new_net_client(&client_info, NULL, "lab", device->id);

		container_of(nc, struct client, nc)->vnet = vnet;
		vnet->clients[queue] = nc;
	}
	vnet->watch_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, vnet_watch_tick, vnet);
}

static Property vnet_properties[] = {
	DEFINE_PROP_UINT32("queues", struct vnet, queues, 1),
	DEFINE_PROP_LINK("wire", struct vnet, wire, TYPE_LAB_WIRE, DeviceState *),
	DEFINE_PROP_END_OF_LIST(),
};

static void vnet_class_init(ObjectClass *class, void *data)
{
	DeviceClass *device = DEVICE_CLASS(class);

	device->realize = vnet_realize;
	device->desc = "Back end for virtio-net of the qcycles lab";
	device->hotpluggable = false;
	device_class_set_props(device, vnet_properties);
}

static const TypeInfo vnet_types[] = { {
	.name = TYPE_LAB_VNET,
	.parent = TYPE_DEVICE,
	.instance_size = sizeof(struct vnet),
	.class_init = vnet_class_init,
} };

DEFINE_TYPES(vnet_types)
