/* SPDX-License-Identifier: GPL-2.0 */
/* The tool's side of sys/events/events.bpf.h: counters on each CPU, and the totals. */
#ifndef QC_SYS_EVENTS_CPUS_H
#define QC_SYS_EVENTS_CPUS_H

#include "sys/events/list.h"

struct bpf_map;

/* Before the program is loaded. Each returns 0, or a negative errno. */
int qc_counters_size(struct bpf_map *counters, const struct qc_event_list *list);

/* After it. The map keeps the events open, so they end with the program. */
int qc_counters_fill(struct bpf_map *counters, const struct qc_event_list *list);

/* QC_METER_SLOTS of them, or NULL and errno. */
const struct qc_event_slot *qc_event_slots_map(const struct bpf_map *totals);
void qc_event_slots_unmap(const struct qc_event_slot *slots);

/* A copy that has each poll whole or not at all. */
struct qc_event_totals qc_event_slot_read(const struct qc_event_slot *slot);

#endif /* QC_SYS_EVENTS_CPUS_H */
