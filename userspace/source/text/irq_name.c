// SPDX-License-Identifier: GPL-2.0
#include "record/snapshot.h"
#include "source/text/irq_name.h"
#include "source/text/words.h"

bool qc_irq_name(struct qc_irq_name *irq, const char *name)
{
	struct qc_nic_irq parsed;

	*irq = (struct qc_irq_name){};
	if (qc_is_port_name(name)) {
		QC_TEXT_SET(irq->port, name);
		return true;
	}
	/* Behind a colon, as in "ADDRESS:fdir-TxRx-0", is a queue that carries no traffic. */
	if (!qc_nic_irq(&parsed, name) || parsed.number >= QC_MAX_QUEUES ||
	    strchr(parsed.port, ':') || (parsed.vague && !qc_is_port_name(parsed.port)))
		return false;
	QC_TEXT_SET(irq->port, parsed.bus ?: parsed.port);
	irq->queue = qc_value(parsed.number);
	irq->vague = parsed.vague;
	irq->nic = parsed.nic;
	return true;
}
