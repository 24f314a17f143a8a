/* SPDX-License-Identifier: GPL-2.0 */
/* Fills a snapshot's events. source/source.h calls these for every source. */
#ifndef QC_SOURCE_EVENTS_H
#define QC_SOURCE_EVENTS_H

#include "source/source.h"

struct bpf_object;
struct qc_events_source;

/* Leaves *@source NULL if there is nothing to read; the others accept that. */
int qc_events_open(struct qc_events_source **source, const char *interface,
		   const struct qc_source_options *options, struct qc_error *err);

/*
 * Lets the BPF source's @object, not yet loaded, count in our maps. Returns 0, or
 * a negative errno.
 */
int qc_events_share(const struct qc_events_source *source, struct bpf_object *object,
		    u32 *nr_events, bool *pinned);

/* The port, its queues and its counters are in @snapshot by now. */
int qc_events_read(struct qc_events_source *source, struct qc_snapshot *snapshot,
		   struct qc_error *err);
void qc_events_close(struct qc_events_source *source);

#endif /* QC_SOURCE_EVENTS_H */
