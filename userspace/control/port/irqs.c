// SPDX-License-Identifier: GPL-2.0
/* Which CPU takes each of the port's interrupts. Drivers forget it as they reset. */
#include <errno.h>
#include <glob.h>

#include "base/file.h"
#include "base/wait.h"
#include "control/pci.h"
#include "control/port/kinds.h"
#include "source/platform/parts.h"

/* Intel's drivers fire each interrupt every two seconds, even when idle. */
#define MOVE_LIMIT (2500 * QC_MSEC)

#define IRQ_FILE(irq, name) QC_PATH("/proc/irq/%s/%s", json_string_value(irq), name)

/* What stands for the interface's name in an interrupt's. */
#define ANY_PORT "IF"

/* An interrupt keeps the interface's old name until the driver asks for it anew. */
static void generalise(char name[PATH_MAX], const struct qc_device *device)
{
	const char *const ports[] = { device->name, device->saved_name };
	size_t i = strlen(ports[1]) > strlen(ports[0]), tried;

	for (tried = 0; tried < 2; tried++, i = !i) {
		const char *at = strstr(name, ports[i]);

		if (at && *ports[i]) {
			qc_path(name, "%s",
				QC_PATH("%.*s" ANY_PORT "%s", (int)(at - name), name,
					at + strlen(ports[i])));
			return;
		}
	}
}

/* Numbers by name: an interrupt may come back under another number. */
static json_t *list_irqs(const struct qc_device *device)
{
	char pci[QC_NAME_SIZE], name[PATH_MAX];
	json_t *irqs = json_object();
	glob_t found;
	size_t i;

	if (!qc_pci_of_interface(pci, device->name) ||
	    glob(QC_PATH("/sys/bus/pci/devices/%s/msi_irqs/*", pci), 0, NULL, &found))
		return irqs;
	for (i = 0; i < found.gl_pathc; i++) {
		const char *irq = basename(found.gl_pathv[i]);

		qc_file_read(QC_PATH("/sys/kernel/irq/%s/actions", irq), name, sizeof(name));
		generalise(name, device);
		qc_text_clean(name);
		if (*name)
			qc_json_put(irqs, name, json_string(irq));
	}
	globfree(&found);
	return irqs;
}

static u64 digit(char hex)
{
	u64 value = 0;

	qc_parse_u64((char[]){ hex, '\0' }, 16, &value);
	return value;
}

static bool is_within(const char *part, const char *mask)
{
	u64 any = 0;

	for (; *part && *mask; part++, mask++) {
		if (digit(*part) & ~digit(*mask))
			return false;
		any |= digit(*part);
	}
	return any && *part == *mask;
}

/* A new mask may wait for the next interrupt to take effect. */
static bool read_effective(const json_t *irq, char effective[QC_MASK_SIZE])
{
	char mask[QC_MASK_SIZE];

	qc_file_read(IRQ_FILE(irq, "smp_affinity"), mask, sizeof(mask));
	if (qc_file_read(IRQ_FILE(irq, "effective_affinity"), effective, QC_MASK_SIZE) ||
	    is_within(effective, mask))
		return true;
	qc_text_copy(effective, QC_MASK_SIZE, mask);
	return false;
}

static int read_irqs(struct qc_reading *reading, bool effective)
{
	json_t *irqs = list_irqs(reading->device), *irq;
	char mask[QC_MASK_SIZE];
	const char *name;

	json_object_foreach(irqs, name, irq) {
		struct qc_port_setting setting = { .value = mask,
						   .request = (char *)name,
						   .request_size = strlen(name),
						   .optional = effective };

		if (effective)
			read_effective(irq, mask);
		else
			qc_file_read(IRQ_FILE(irq, "smp_affinity"), mask, sizeof(mask));
		setting.size = strlen(mask);
		if (*mask)
			qc_setting_add(reading, setting, "the affinity of the interrupt %s", name);
	}
	json_decref(irqs);
	return 0;
}

static int read_cpus(struct qc_reading *reading)
{
	return read_irqs(reading, true);
}

static int read_masks(struct qc_reading *reading)
{
	return read_irqs(reading, false);
}

static int write_mask(const struct qc_device *device, const struct qc_port_setting *setting)
{
	json_t *irqs = list_irqs(device);
	json_t *irq = json_object_get(irqs, setting->request);
	int ret = -1, cause = ENOENT;

	if (irq) {
		ret = qc_file_write(IRQ_FILE(irq, "smp_affinity"), setting->value);
		cause = errno;
	}
	json_decref(irqs);
	errno = cause;
	return ret;
}

static bool queues_have_moved(void *irqs)
{
	char effective[QC_MASK_SIZE];
	const char *name;
	json_t *irq;

	json_object_foreach(irqs, name, irq)
		if (qc_irq_queue(name, ANY_PORT) >= 0 && !read_effective(irq, effective))
			return false;
	return true;
}

static void await_move(const struct qc_device *device)
{
	json_t *irqs = list_irqs(device);

	qc_poll_until(queues_have_moved, irqs, MOVE_LIMIT);
	json_decref(irqs);
}

/*
 * Of a wide mask, the kernel picks any CPU after a reset, and an interrupt stays
 * where it is if its new mask has that CPU. So each is first sent to its own.
 */
const struct qc_setting_kind qc_irq_cpus = {
	.name = "IRQ CPUs",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CPUS | QC_MAY_VANISH | QC_DRIVER_SETS,
	.read = read_cpus,
	.write = write_mask,
	.settle = await_move,
};

const struct qc_setting_kind qc_irq_masks = {
	.name = "IRQ masks",
	.reach = QC_REACH_RESET,
	.flags = QC_OF_NIC | QC_NEEDS_CPUS | QC_MAY_VANISH | QC_DRIVER_SETS,
	.read = read_masks,
	.write = write_mask,
};
