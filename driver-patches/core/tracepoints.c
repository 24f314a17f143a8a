// SPDX-License-Identifier: GPL-2.0
/* Calling a tracer, and keeping its time out of the poll's cycles. */
#include "core.h"

#define CREATE_TRACE_POINTS
#include "tracepoints.h"

/* What the tracer took at the start of the pass in progress. */
static DEFINE_PER_CPU(u64, qc_tracer_ticks);

void qc_tracer_begin(const struct qc_rxq *rxq)
{
	u64 generation = rxq->port->generation;
	u64 start = qc_tsc_before();

	trace_qcycles_rx_begin(generation, rxq->index, 0, true);
	trace_qcycles_rx_end(generation, rxq->index, 0, true);
	trace_qcycles_rx_begin(generation, rxq->index, 0, false);
	__this_cpu_write(qc_tracer_ticks, qc_tsc_after() - start + qc_cost.timestamp);
}

/* Moves *@end past the tracer, and returns all that it took of this pass. */
u64 qc_tracer_end(const struct qc_rxq *rxq, u32 packets, u64 *end)
{
	u64 start = *end;

	trace_qcycles_rx_end(rxq->port->generation, rxq->index, packets, false);
	*end = qc_tsc();
	return __this_cpu_read(qc_tracer_ticks) + *end - start;
}
