/* SPDX-License-Identifier: GPL-2.0 */
/* DPDK as a source: filling the record from a running capture. */
#ifndef DPDK_CAP_SOURCE_H
#define DPDK_CAP_SOURCE_H

#include "capture.h"
#include "record/row.h"

/*
 * For any thread but an lcore. With @xstats it adds all the port's counters, which
 * takes hundreds of register reads. On failure @snapshot is zeroed.
 */
int source_read(struct capture *capture, struct qc_snapshot *snapshot, bool xstats,
		struct qc_error *err);

/* A driver that cannot tell has its link up. */
bool source_link_is_down(struct capture *capture);

/* Only the drops. Returns why they are not all, or NULL. */
const char *source_drops(struct capture *capture, struct qc_stats *drops);

/* Adds what a reader must know, as of the last snapshot, to @row's notes. */
void source_annotate(struct capture *capture, struct qc_row *row);

#endif /* DPDK_CAP_SOURCE_H */
