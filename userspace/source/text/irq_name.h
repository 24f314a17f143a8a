/* SPDX-License-Identifier: GPL-2.0 */
/* Whose an interrupt is, with nothing to go by but its name. */
#ifndef QC_SOURCE_TEXT_IRQ_NAME_H
#define QC_SOURCE_TEXT_IRQ_NAME_H

#include "nic/nic.h"

/**
 * struct qc_irq_name - what an interrupt's name says
 * @port: an interface, a PCI address or a device such as "virtio0"
 * @queue: its receive queue, or not measured for the port's own interrupt
 * @vague: its form could be any device's, as "eth0-3" is
 * @nic: a driver that names a queue's so, or NULL
 */
struct qc_irq_name {
	char port[QC_NAME_SIZE];
	struct qc_value queue;
	bool vague;
	const struct qc_nic *nic;
};

/* False unless @name is of a NIC's receive queue, or of a whole NIC. */
bool qc_irq_name(struct qc_irq_name *irq, const char *name);

#endif /* QC_SOURCE_TEXT_IRQ_NAME_H */
