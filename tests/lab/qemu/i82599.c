// SPDX-License-Identifier: GPL-2.0
/* The 82599 as a PCI Express function. */
#include "qemu/osdep.h"

#include "hw/pci/msi.h"
#include "hw/pci/msix.h"
#include "qapi/error.h"

#include "i82599.h"

#define TYPE_LAB_82599 "lab-82599"

/* A backplane part, so that no driver looks for an SFP module. */
#define DEVICE_ID_82599_KX4 0x10f7

/* ixgbe reads the MSI-X and PCIe capabilities at these fixed offsets. */
#define CAP_MSI 0x50
#define CAP_MSIX 0x70
#define CAP_PCIE 0xa0

#define MSIX_BAR 4
#define MSIX_BAR_SIZE 0x4000
#define MSIX_PBA 0x2000

static struct i82599 *to_i82599(void *object)
{
	return OBJECT_CHECK(struct i82599, object, TYPE_LAB_82599);
}

static void init_interrupts(struct i82599 *nic)
{
	PCIDevice *pci = &nic->card.pci;

	pci_config_set_interrupt_pin(pci->config, 1);
	msi_init(pci, CAP_MSI, 1, true, false, &error_fatal);

	memory_region_init(&nic->msix, OBJECT(pci), "msix", MSIX_BAR_SIZE);
	pci_register_bar(pci, MSIX_BAR, 0, &nic->msix);
	msix_init(pci, I82599_VECTORS, &nic->msix, MSIX_BAR, 0, &nic->msix, MSIX_BAR, MSIX_PBA,
		  CAP_MSIX, &error_fatal);
	card_use_vectors(&nic->card);

	nic->irq_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, i82599_irq_update, nic);
}

static void i82599_realize(PCIDevice *pci, Error **errp)
{
	struct i82599 *nic = to_i82599(pci);

	if (!card_plug(&nic->card, &i82599_port_ops, errp))
		return;
	memory_region_init_io(&nic->mmio, OBJECT(pci), &i82599_mmio_ops, nic, "registers",
			      REGS_SIZE);
	pci_register_bar(pci, 0, 0, &nic->mmio);
	init_interrupts(nic);
	nic->tx_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, i82599_tx_due, nic);
	/* With less, ixgbe warns that the slot is too slow. */
	card_init_pcie(&nic->card, CAP_PCIE, PCI_EXP_LNKSTA_NLW_X8 | PCI_EXP_LNKSTA_CLS_5_0GB);
}

static void i82599_write_config(PCIDevice *pci, uint32_t addr, uint32_t value, int len)
{
	pci_default_write_config(pci, addr, value, len);
	/* Bus mastering starts and stops every ring. */
	if (addr == PCI_COMMAND)
		i82599_rx_resume(to_i82599(pci));
}

static void i82599_device_reset(DeviceState *device)
{
	i82599_reset(to_i82599(device));
}

static void i82599_class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);
	DeviceClass *device = DEVICE_CLASS(class);

	pci->realize = i82599_realize;
	pci->config_write = i82599_write_config;
	pci->vendor_id = PCI_VENDOR_ID_INTEL;
	pci->device_id = DEVICE_ID_82599_KX4;
	pci->revision = 1;
	device->desc = "Intel 82599 of the qcycles lab";
	device->reset = i82599_device_reset;
}

static const TypeInfo i82599_types[] = { {
	.name = TYPE_LAB_82599,
	.parent = TYPE_LAB_CARD,
	.instance_size = sizeof(struct i82599),
	.class_init = i82599_class_init,
} };

DEFINE_TYPES(i82599_types)
