/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel's reasons for a drop mean for the ledger. */
#ifndef QC_SOURCE_DROPS_REASONS_H
#define QC_SOURCE_DROPS_REASONS_H

#include <stdbool.h>

#include "nic/loss.h"

/* A counter of the kernel's that holds such drops too. */
enum qc_holder {
	QC_NO_HOLDER,
	QC_IN_BACKLOG,
	QC_IN_RCVBUF_ERRORS,
	QC_IN_MEM_ERRORS,
	QC_IN_OTHERHOST, /* the interface's own */
	QC_IN_RX_DROPPED, /* the interface's, or its rx_nohandler */
	QC_MAYBE_CONNTRACK, /* as many as the counter has are its, and of another kind */
	QC_MAYBE_RAW,
	QC_MAYBE_LISTEN,
	QC_NR_HOLDERS,
};

/**
 * struct qc_drop_meaning - of a drop
 * @ignored: it is a reader's copy, had been delivered, or always has another line
 * @vague: the reason says nothing, so the function is worth showing
 * @place: where
 * @kind: what
 * @holder: see above
 */
struct qc_drop_meaning {
	bool ignored;
	bool vague;
	enum qc_place place;
	enum qc_loss_kind kind;
	enum qc_holder holder;
};

/* Whether @function runs in the process that reads a UDP socket. */
bool qc_is_reading(const char *function);

/* @pkt_type is PACKET_HOST or the like. */
struct qc_drop_meaning qc_drop_meaning(const char *reason, const char *function,
				       unsigned int pkt_type);

#endif /* QC_SOURCE_DROPS_REASONS_H */
