// SPDX-License-Identifier: GPL-2.0
/*
 * Each queue's interrupt. Its name tells which queue it serves, or else netlink may. This
 * reads the NIC's own from /sys, as /proc/interrupts has megabytes on a large machine.
 */
#include <dirent.h>
#include <sys/param.h>

#include "base/file.h"
#include "nic/nic.h"
#include "record/snapshot.h"
#include "source/platform/parts.h"
#include "sys/qstats.h"
#include "sys/sysfs.h"

#define HIDDEN "the kernel does not show it"

/* A device's interrupts, by the number in their names. */
struct named {
	struct qc_value queue[QC_MAX_QUEUES];
	int last;
	struct qc_value vector[QC_MAX_QUEUES]; /* where that says nothing of the queue */
	unsigned int vectors;
	struct qc_value own; /* it has the interface's name alone */
};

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

static bool is_found(const struct qc_platform *platform)
{
	return qc_queue_fact(platform, 0, QC_QUEUE_IRQ).measured;
}

static void note_irq(struct named *named, const struct qc_whereabouts *where, u64 irq)
{
	struct qc_nic_irq parsed;
	char name[256];
	int number;

	qc_file_read(QC_PATH("%s/sys/kernel/irq/%ju/actions", where->root, (uintmax_t)irq), name,
		     sizeof(name));
	number = qc_irq_queue(name, where->name);
	if (number >= 0) {
		named->queue[number] = qc_value(irq);
		named->last = MAX(named->last, number);
	} else if (!strcmp(name, where->name)) {
		named->own = qc_value(irq);
	} else if (qc_nic_irq(&parsed, name) && parsed.of_vector && parsed.number < QC_MAX_QUEUES) {
		named->vector[parsed.number] = qc_value(irq);
		named->vectors++;
	}
}

static void list_irqs(struct named *named, const struct qc_whereabouts *where)
{
	DIR *vectors = opendir(QC_PATH("%s/msi_irqs", where->device));
	struct dirent *entry;
	u64 irq;

	if (!vectors) {
		note_irq(named, where, qc_sysfs_number(QC_PATH("%s/irq", where->device), NULL).n);
		return;
	}
	while ((entry = readdir(vectors)))
		if (qc_parse_u64(entry->d_name, 10, &irq))
			note_irq(named, where, irq);
	closedir(vectors);
}

static void assign(struct qc_platform *platform, const char *root, struct qc_value queue,
		   struct qc_value irq)
{
	if (queue.measured && irq.measured && queue.n < platform->queues.count)
		read_irq(qc_platform_queue(platform, queue.n), root, irq.n);
}

static void assign_by_name(struct qc_platform *platform, const struct qc_whereabouts *where,
			   const struct named *named)
{
	enum qc_irq_order order = qc_nic_find(where->driver)->irq_order;

	for (int i = 0; i <= named->last; i++)
		assign(platform, where->root, qc_nic_irq_queue(order, i, named->last),
		       named->queue[i]);
	/* Beside a vector of the queue's own, that name is the link's. */
	if (!is_found(platform) && platform->queues.count == 1)
		assign(platform, where->root, qc_value(0), named->own);
}

static void assign_by_netlink(struct qc_platform *platform, const struct qc_whereabouts *where)
{
	unsigned int count = MIN(platform->queues.count, QC_MAX_QUEUES);
	struct qc_value irq[QC_MAX_QUEUES] = {};

	qc_qstats_irqs(irq, count, if_nametoindex(where->name));
	for (unsigned int i = 0; i < count; i++)
		assign(platform, where->root, qc_value(i), irq[i]);
}

/*
 * A queue asks for the vector that has its CPU's number, and the NIC's node gives
 * its CPUs first. So only with one node are the vectors in the queues' order.
 */
static void assign_in_order(struct qc_platform *platform, const char *root,
			    const struct named *named)
{
	unsigned int queue = 0;

	if (named->vectors != platform->queues.count || platform->fact[QC_FACT_NODES].n > 1)
		return;
	for (unsigned int i = 0; i < QC_MAX_QUEUES; i++)
		if (named->vector[i].measured)
			assign(platform, root, qc_value(queue++), named->vector[i]);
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
	struct named named = {};

	if (where->device[0]) {
		mark_unfound(platform, "no interrupt is named after the queue");
		list_irqs(&named, where);
	} else {
		mark_unfound(platform, "the interface has no device in /sys");
	}
	assign_by_name(platform, where, &named);
	if (!is_found(platform))
		assign_by_netlink(platform, where);
	if (!is_found(platform))
		assign_in_order(platform, where->root, &named);
}
