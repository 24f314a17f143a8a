/* SPDX-License-Identifier: GPL-2.0 */
/* The two ends of a pass over a ring, for a tracer that reads counters there. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM qcycles

#if !defined(QCYCLES_TRACEPOINTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define QCYCLES_TRACEPOINTS_H

#include <linux/tracepoint.h>

/* clang-format off */

/*
 * A port is named by its generation, which no other namespace repeats. Each pass
 * follows a dry run with nothing between its ends, from which the tracer can
 * learn what it adds to a pass itself.
 */
DECLARE_EVENT_CLASS(qcycles_rx,
		    TP_PROTO(u64 generation, u32 queue, u32 packets, bool dry_run),
		    TP_ARGS(generation, queue, packets, dry_run),
		    TP_STRUCT__entry(__field(u64, generation)
				     __field(u32, queue)
				     __field(u32, packets)
				     __field(bool, dry_run)),
		    TP_fast_assign(__entry->generation = generation;
				   __entry->queue = queue;
				   __entry->packets = packets;
				   __entry->dry_run = dry_run;),
		    TP_printk("generation=%llu queue=%u packets=%u dry_run=%d",
			      __entry->generation, __entry->queue,
			      __entry->packets, __entry->dry_run));

DEFINE_EVENT(qcycles_rx, qcycles_rx_begin,
	     TP_PROTO(u64 generation, u32 queue, u32 packets, bool dry_run),
	     TP_ARGS(generation, queue, packets, dry_run));

DEFINE_EVENT(qcycles_rx, qcycles_rx_end,
	     TP_PROTO(u64 generation, u32 queue, u32 packets, bool dry_run),
	     TP_ARGS(generation, queue, packets, dry_run));

/* clang-format on */

#endif /* QCYCLES_TRACEPOINTS_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tracepoints
#include <trace/define_trace.h>
