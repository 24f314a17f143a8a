/* SPDX-License-Identifier: GPL-2.0 */
/* From a transcript to the record. All of these fail only for memory. */
#ifndef QC_SOURCE_TEXT_PORTS_H
#define QC_SOURCE_TEXT_PORTS_H

#include "record/pasted.h"
#include "source/text/transcript.h"

/**
 * struct qc_text_port - the series that are about one port
 * @machine: as in a series
 * @name: "" if the text does not say
 * @of: by kind; any may be NULL
 * @irqs: the table that has its interrupts, or NULL
 * @irq_name: what they call the port
 * @minor: another port has ten times its interrupts
 * @interrupts: how many
 */
struct qc_text_port {
	unsigned int machine;
	char name[QC_NAME_SIZE];
	const struct qc_text_series *of[QC_TEXT_INTERRUPTS];
	const struct qc_text_series *irqs;
	char irq_name[QC_NAME_SIZE];
	bool minor;
	u64 interrupts;
};

struct qc_text_ports {
	struct qc_text_port *port; /* for the caller to free */
	unsigned int count;
};

int qc_find_ports(struct qc_text_ports *ports, const struct qc_transcript *transcript);

/* Both fill a zeroed @pasted, which needs freeing even after a failure. */
int qc_fill_port(struct qc_pasted *pasted, const struct qc_text_port *port);
int qc_fill_machine(struct qc_pasted *pasted, const struct qc_text_series *series);

/* For qc_fill_port(): the NIC's counters, the interface's, and the ledger. */
int qc_fill_losses(struct qc_pasted *pasted, const struct qc_text_port *port);

/* Whether @series has differences, which are then used in place of totals. */
static inline bool qc_has_rises(const struct qc_text_series *series)
{
	return series->readings > 1 && !series->rounded;
}

/* NULL for a row that was read only once, if @rises are wanted. */
static inline const u64 *qc_tally_values(const struct qc_text_tally *tally, bool rises)
{
	if (!rises)
		return tally->last;
	return tally->twice ? tally->rise : NULL;
}

#endif /* QC_SOURCE_TEXT_PORTS_H */
