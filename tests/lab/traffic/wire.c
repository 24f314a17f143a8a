// SPDX-License-Identifier: GPL-2.0
/* The guest's end of the wire, a PCI device bound to uio_pci_generic. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/pci_regs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "traffic.h"

/* A run that was just killed may take a moment to let go of the wire. */
#define CLAIM_STEP_US 1000
#define CLAIM_STEPS 2000

static int open_in(const char *dir, const char *name, int flags)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/%s", dir, name);
	fd = open(path, flags | O_CLOEXEC);
	if (fd < 0)
		err(EXIT_FAILURE, "%s", path);
	return fd;
}

static uint16_t config_word(int config, off_t offset)
{
	uint16_t word;

	if (pread(config, &word, sizeof(word), offset) != sizeof(word))
		err(EXIT_FAILURE, "reading PCI configuration");
	return word;
}

static bool is_wire(const char *dir)
{
	int config = open_in(dir, "config", O_RDONLY);
	bool match = config_word(config, PCI_VENDOR_ID) == WIRE_PCI_VENDOR &&
		     config_word(config, PCI_DEVICE_ID) == WIRE_PCI_DEVICE;

	close(config);
	return match;
}

static void *map_bar(const char *dir, int bar, size_t size)
{
	char name[16];
	void *memory;
	int fd;

	snprintf(name, sizeof(name), "resource%d", bar);
	fd = open_in(dir, name, O_RDWR);
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "mapping %s/%s", dir, name);
	close(fd);
	return memory;
}

static bool try_device(struct wire *wire, const char *dir, const char *port)
{
	if (!is_wire(dir))
		return false;
	wire->mailbox = map_bar(dir, WIRE_MAILBOX_BAR, WIRE_MAILBOX_SIZE);
	if (strcmp(wire->mailbox->port, port)) {
		munmap(wire->mailbox, WIRE_MAILBOX_SIZE);
		return false;
	}
	wire->doorbell = map_bar(dir, WIRE_DOORBELL_BAR, WIRE_DOORBELL_SIZE);
	snprintf(wire->dir, sizeof(wire->dir), "%s", dir);
	return true;
}

void wire_open(struct wire *wire, const char *port)
{
	bool found = false;
	glob_t devices;
	size_t i;

	if (glob("/sys/bus/pci/drivers/uio_pci_generic/0000:*", 0, NULL, &devices))
		errx(EXIT_FAILURE, "no wire: this needs a lab guest, with uio_pci_generic");
	for (i = 0; i < devices.gl_pathc && !found; i++)
		found = try_device(wire, devices.gl_pathv[i], port);
	globfree(&devices);
	if (!found)
		errx(EXIT_USAGE, "--port '%s': use eth2 or dpdk", port);
}

static int open_uio(const char *dir)
{
	char pattern[PATH_MAX];
	glob_t found;
	int fd;

	snprintf(pattern, sizeof(pattern), "%s/uio/uio*", dir);
	if (glob(pattern, 0, NULL, &found))
		errx(EXIT_FAILURE, "%s has no uio device", dir);
	fd = open_in("/dev", basename(found.gl_pathv[0]), O_RDONLY);
	globfree(&found);
	return fd;
}

/*
 * Any close of the uio device ends the run, so a contender must not open it.
 * A dying owner drops its lock and its bus mastering in no set order.
 */
static bool try_claim(int config)
{
	return !flock(config, LOCK_EX | LOCK_NB) &&
	       !(config_word(config, PCI_COMMAND) & PCI_COMMAND_MASTER);
}

void wire_claim(struct wire *wire)
{
	int config = open_in(wire->dir, "config", O_RDWR);
	uint16_t command;
	int step;

	for (step = 0; !try_claim(config); step++) {
		if (step == CLAIM_STEPS)
			errx(EXIT_FAILURE, "another lab-traffic is sending to %s; stop it first",
			     wire->mailbox->port);
		usleep(CLAIM_STEP_US);
	}
	wire->irq_fd = open_uio(wire->dir);

	/* uio_pci_generic masks INTx each time it fires. */
	command = config_word(config, PCI_COMMAND) | PCI_COMMAND_MASTER;
	command &= ~PCI_COMMAND_INTX_DISABLE;
	if (pwrite(config, &command, sizeof(command), PCI_COMMAND) < 0)
		err(EXIT_FAILURE, "writing PCI configuration");
}

void wire_command(struct wire *wire, enum wire_command command, const char *subject)
{
	/* The wire reads and writes the mailbox during this store. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	__atomic_store_n(wire->doorbell, command, __ATOMIC_RELAXED);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	if (wire->mailbox->error[0])
		errx(EXIT_USAGE, "%s: %s", subject, wire->mailbox->error);
}
