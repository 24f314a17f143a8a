/* SPDX-License-Identifier: GPL-2.0 */
/* --events in the polls that are timed. A part of polls.bpf.c. */
#ifndef QC_SOURCE_BPF_SPAN_EVENTS_H
#define QC_SOURCE_BPF_SPAN_EVENTS_H

#include "source/bpf/charge.h"
#include "sys/events/events.bpf.h"

/* From one probe to the next, as found while the tool timed that. */
static struct qc_floor probe_floor;

static __always_inline struct cpu_meter *span_meter(void)
{
	return nr_events ? this_meter() : NULL;
}

/* An event that had no counter during that timing has only its reading taken off. */
static __noinline void find_floor(struct cpu_meter *cpu)
{
	struct qc_floor *floor = &cpu->meter.floor;

	events_begin(cpu);
	events_end(cpu);
	qc_meter_dry_run(&cpu->meter, nr_events, floor);
	for (u32 i = 0; i < nr_events; i++)
		if (probe_floor.known >> i & 1)
			floor->least[i] = probe_floor.least[i];
}

/* Before the span's first timestamp, as the next is after its last. */
static __always_inline void span_events_begin(void)
{
	struct cpu_meter *cpu = span_meter();

	if (!cpu)
		return;
	if (qc_meter_wants_dry_run(&cpu->meter))
		find_floor(cpu);
	events_begin(cpu);
}

static __always_inline void span_events_end(void)
{
	struct cpu_meter *cpu = span_meter();

	if (cpu)
		events_end(cpu);
}

static __always_inline void span_events_calibrate(void)
{
	struct cpu_meter *cpu = span_meter();

	if (cpu && events_end(cpu))
		qc_meter_dry_run(&cpu->meter, nr_events, &probe_floor);
}

/* Any index but a queue's comes to an index that the map lacks. */
static __always_inline void span_events_charge(const struct poll *poll)
{
	struct cpu_meter *cpu = span_meter();

	if (cpu && poll->work)
		events_charge(cpu, poll->index - QC_POLL_QUEUES, poll->work, poll->weight);
}

#endif /* QC_SOURCE_BPF_SPAN_EVENTS_H */
