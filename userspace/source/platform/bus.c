// SPDX-License-Identifier: GPL-2.0
/* How the NIC is attached. */
#include <fcntl.h>
#include <linux/pci_regs.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "source/platform/parts.h"
#include "sys/sysfs.h"

#define NO_LINK "the device reports no PCIe link"
#define NO_DEVICE "the interface has no device in /sys"
#define MAX_CAPABILITIES 48

/* "8.0 GT/s PCIe", or "Unknown". */
static struct qc_value link_speed(const char *device, const char *file)
{
	char text[64];
	double gts;

	qc_file_read(QC_PATH("%s/%s", device, file), text, sizeof(text));
	gts = strtod(text, NULL);
	return gts > 0 ? qc_value((u64)(gts * 1000)) : qc_no_value(NO_LINK);
}

/* A virtual function reads 0, and a device that has fallen off the bus 63. */
static struct qc_value link_width(const char *device, const char *file)
{
	struct qc_value width = qc_sysfs_number(QC_PATH("%s/%s", device, file), NO_LINK);

	return width.n && width.n <= 32 ? width : qc_no_value(NO_LINK);
}

/* Only root may read past the first 64 bytes. */
static struct qc_value aspm_in_config(int fd)
{
	u8 at = 0, header[2], control;
	unsigned int left = MAX_CAPABILITIES;

	if (pread(fd, &at, 1, PCI_CAPABILITY_LIST) != 1)
		return qc_no_value(NO_LINK);
	for (; at && left--; at = header[PCI_CAP_LIST_NEXT]) {
		if (pread(fd, header, 2, at) != 2)
			return qc_no_value("reading it needs root");
		if (header[PCI_CAP_LIST_ID] == PCI_CAP_ID_EXP &&
		    pread(fd, &control, 1, at + PCI_EXP_LNKCTL) == 1)
			return qc_value(!!(control & PCI_EXP_LNKCTL_ASPMC));
	}
	return qc_no_value(NO_LINK);
}

/* link/ is there for any user, but only if the kernel is in charge of ASPM. */
static struct qc_value aspm(const char *device)
{
	int fd = open(QC_PATH("%s/config", device), O_RDONLY | O_CLOEXEC);
	struct qc_value on = aspm_in_config(fd), l0s, l1;

	if (fd >= 0)
		close(fd);
	if (on.measured)
		return on;
	l0s = qc_sysfs_number(QC_PATH("%s/link/l0s_aspm", device), NULL);
	l1 = qc_sysfs_number(QC_PATH("%s/link/l1_aspm", device), NULL);
	return l0s.measured || l1.measured ? qc_value(l0s.n || l1.n) : on;
}

static struct qc_value iommu_translates(const char *device)
{
	char type[32];

	if (!qc_file_exists(QC_PATH("%s/iommu_group", device)))
		return qc_value(0);
	if (qc_file_read(QC_PATH("%s/iommu_group/type", device), type, sizeof(type)))
		return qc_no_value("the kernel does not give the IOMMU's mode");
	return qc_value(strcmp(type, "identity") != 0);
}

void qc_platform_bus(struct qc_platform *platform, const struct qc_whereabouts *where)
{
	struct qc_value *fact = platform->fact;
	const char *device = where->device;
	unsigned int i;

	if (!*device) {
		fact[QC_FACT_NIC_NODE] = qc_no_value(NO_DEVICE);
		fact[QC_FACT_VFS] = qc_no_value(NO_DEVICE);
		for (i = QC_FACT_PCIE_WIDTH; i <= QC_FACT_IOMMU; i++)
			fact[i] = qc_no_value(NO_DEVICE);
		return;
	}
	fact[QC_FACT_NIC_NODE] = qc_sysfs_number(QC_PATH("%s/numa_node", device),
						 "the firmware puts the NIC on no node");
	fact[QC_FACT_VFS] = qc_sysfs_number(QC_PATH("%s/sriov_numvfs", device),
					    "the device has no SR-IOV");
	fact[QC_FACT_PCIE_WIDTH] = link_width(device, "current_link_width");
	fact[QC_FACT_PCIE_WIDTH_MAX] = link_width(device, "max_link_width");
	fact[QC_FACT_PCIE_MTS] = link_speed(device, "current_link_speed");
	fact[QC_FACT_PCIE_MTS_MAX] = link_speed(device, "max_link_speed");
	fact[QC_FACT_PCIE_ASPM] = aspm(device);
	fact[QC_FACT_IOMMU] = iommu_translates(device);
}
