// SPDX-License-Identifier: GPL-2.0
/*
 * Each queue's interrupt. Only its name tells which queue it serves. This reads
 * the NIC's own from /sys, as /proc/interrupts has megabytes on a large machine.
 */
#include <dirent.h>

#include "base/file.h"
#include "nic/nic.h"
#include "record/snapshot.h"
#include "source/platform/parts.h"
#include "sys/sysfs.h"

#define HIDDEN "the kernel does not show it"

int qc_irq_queue(const char *name, const char *interface)
{
	struct qc_nic_irq irq;

	if (!qc_nic_irq(&irq, name) || irq.of_vector || irq.number >= QC_MAX_QUEUES)
		return -1;
	return irq.vague && strcmp(irq.port, interface) ? -1 : (int)irq.number;
}

static struct qc_value delivered_to(const struct qc_cpu_list *allowed, const char *directory)
{
	const struct qc_cpu_list *list = allowed;
	struct qc_cpu_list effective;

	qc_sysfs_list(&effective, QC_PATH("%s/effective_affinity_list", directory), HIDDEN);
	if (effective.count.n)
		list = &effective;
	if (!list->count.measured)
		return list->count;
	return list->count.n == 1 ? qc_value(list->first) :
				    qc_no_value("the interrupt may go to several CPUs");
}

static void read_irq(struct qc_value *queue, const char *root, u64 irq)
{
	const char *directory = QC_PATH("%s/proc/irq/%ju", root, (uintmax_t)irq);
	struct qc_cpu_list allowed;

	qc_sysfs_list(&allowed, QC_PATH("%s/smp_affinity_list", directory), HIDDEN);
	queue[QC_QUEUE_IRQ] = qc_value(irq);
	queue[QC_QUEUE_IRQ_CPUS] = allowed.count;
	queue[QC_QUEUE_IRQ_CPU] = delivered_to(&allowed, directory);
	queue[QC_QUEUE_INTERRUPTS] =
		qc_sysfs_sum(QC_PATH("%s/sys/kernel/irq/%ju/per_cpu_count", root, (uintmax_t)irq),
			     HIDDEN);
}

static void try_irq(struct qc_platform *platform, const struct qc_whereabouts *where, u64 irq)
{
	char name[256];
	int queue;

	qc_file_read(QC_PATH("%s/sys/kernel/irq/%ju/actions", where->root, (uintmax_t)irq), name,
		     sizeof(name));
	queue = qc_irq_queue(name, where->name);
	/* Beside a vector of the queue's own, that name is the link's. */
	if (queue < 0 && platform->queues.count == 1 && !strcmp(name, where->name) &&
	    !qc_queue_fact(platform, 0, QC_QUEUE_IRQ).measured)
		queue = 0;
	if (queue >= 0 && (unsigned int)queue < platform->queues.count)
		read_irq(qc_platform_queue(platform, queue), where->root, irq);
}

static void mark_unfound(struct qc_platform *platform, const char *why)
{
	unsigned int i;

	for (i = 0; i < platform->queues.count; i++) {
		struct qc_value *queue = qc_platform_queue(platform, i);

		queue[QC_QUEUE_IRQ] = qc_no_value(why);
		queue[QC_QUEUE_IRQ_CPU] = qc_no_value(why);
		queue[QC_QUEUE_IRQ_CPUS] = qc_no_value(why);
		queue[QC_QUEUE_INTERRUPTS] = qc_no_value(why);
	}
}

void qc_platform_irqs(struct qc_platform *platform, const struct qc_whereabouts *where)
{
	struct dirent *entry;
	DIR *vectors;
	u64 irq;

	if (!where->device[0]) {
		mark_unfound(platform, "the interface has no device in /sys");
		return;
	}
	mark_unfound(platform, "no interrupt is named after the queue");
	vectors = opendir(QC_PATH("%s/msi_irqs", where->device));
	if (!vectors) {
		irq = qc_sysfs_number(QC_PATH("%s/irq", where->device), NULL).n;
		try_irq(platform, where, irq);
		return;
	}
	while ((entry = readdir(vectors)))
		if (qc_parse_u64(entry->d_name, 10, &irq))
			try_irq(platform, where, irq);
	closedir(vectors);
}
