// SPDX-License-Identifier: GPL-2.0
#include "qemu/osdep.h"

#include "hw/pci/msix.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"

#include "card.h"

bool card_plug(struct card *card, const struct port_ops *ops, Error **errp)
{
	qemu_macaddr_default_if_unset(&card->mac);
	card->link_up = true;
	card->port.ops = ops;
	card->port.mac = card->mac.a;
	return port_attach(&card->port, card->wire, errp);
}

void card_init_pcie(struct card *card, uint8_t capability, uint16_t link)
{
	uint8_t *config = card->pci.config + capability;

	pcie_endpoint_cap_init(&card->pci, capability);
	pci_set_word(config + PCI_EXP_LNKCAP, link);
	pci_set_word(config + PCI_EXP_LNKSTA, link);
}

void card_use_vectors(struct card *card)
{
	int vector;

	for (vector = 0; vector < card->pci.msix_entries_nr; vector++)
		msix_vector_use(&card->pci, vector);
}

static Property card_properties[] = {
	DEFINE_PROP_MACADDR("mac", struct card, mac),
	DEFINE_PROP_LINK("wire", struct card, wire, TYPE_LAB_WIRE, DeviceState *),
	DEFINE_PROP_END_OF_LIST(),
};

static void card_class_init(ObjectClass *class, void *data)
{
	PCI_DEVICE_CLASS(class)->class_id = PCI_CLASS_NETWORK_ETHERNET;
	DEVICE_CLASS(class)->hotpluggable = false;
	device_class_set_props(DEVICE_CLASS(class), card_properties);
}

static InterfaceInfo card_interfaces[] = {
	{ INTERFACE_PCIE_DEVICE },
	{},
};

static const TypeInfo card_types[] = { {
	.name = TYPE_LAB_CARD,
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(struct card),
	.abstract = true,
	.class_init = card_class_init,
	.interfaces = card_interfaces,
} };

DEFINE_TYPES(card_types)
