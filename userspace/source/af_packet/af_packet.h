/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The af_packet path: the handler behind TPACKET_V3 rings, as Suricata and Zeek
 * capture. Fanout gives each receive queue a ring and a thread.
 */
#ifndef QC_SOURCE_AF_PACKET_AF_PACKET_H
#define QC_SOURCE_AF_PACKET_AF_PACKET_H

#include "record/snapshot.h"
#include "sys/link.h"

/* A block that is not full reaches its reader after this long. */
#define QC_AF_PACKET_TIMEOUT_MS 10

struct qc_af_packet;

/* Fails if this program was built without @handler. */
int qc_af_packet_check(const char *handler, struct qc_error *err);

/* The port is promiscuous until it is closed. NULL on failure. */
struct qc_af_packet *qc_af_packet_open(const struct qc_link *link, unsigned int queues,
				       const char *handler, bool promiscuous, struct qc_error *err);

/* As qc_source_read(), with the readers. See qc_row_add_readers(). */
int qc_af_packet_read(struct qc_af_packet *capture, struct qc_snapshot *snapshot,
		      struct qc_error *err);

/* Accepts NULL. */
void qc_af_packet_close(struct qc_af_packet *capture);

#endif /* QC_SOURCE_AF_PACKET_AF_PACKET_H */
