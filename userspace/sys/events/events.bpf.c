// SPDX-License-Identifier: GPL-2.0
/* Reads the CPU's counters at qcycles.ko's tracepoints, around each poll. */
#include "sys/events/events.bpf.h"

char LICENSE[] SEC("license") = "GPL";

/* The port's; the tool follows it through a reload of the driver. */
__u64 generation;

struct pass {
	__u64 generation;
	__u64 queue;
	__u64 packets;
	__u64 dry_run;
};

static __always_inline struct cpu_meter *meter_for(const struct pass *pass)
{
	struct cpu_meter *cpu = pass->generation == generation ? this_meter() : NULL;

	if (cpu && pass->dry_run && !qc_meter_wants_dry_run(&cpu->meter))
		return NULL;
	return cpu;
}

SEC("raw_tp/qcycles_rx_begin")
int rx_begin(struct pass *pass)
{
	struct cpu_meter *cpu = meter_for(pass);

	if (cpu)
		events_begin(cpu);
	return 0;
}

SEC("raw_tp/qcycles_rx_end")
int rx_end(struct pass *pass)
{
	struct cpu_meter *cpu = meter_for(pass);

	if (!cpu || !events_end(cpu))
		return 0;
	if (pass->dry_run)
		qc_meter_dry_run(&cpu->meter, nr_events, &cpu->meter.floor);
	else if (pass->packets)
		events_charge(cpu, pass->queue, pass->packets, 1);
	return 0;
}
