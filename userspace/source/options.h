/* SPDX-License-Identifier: GPL-2.0 */
/* The options of every command that watches a port. They have the first ids. */
#ifndef QC_SOURCE_OPTIONS_H
#define QC_SOURCE_OPTIONS_H

#include "cli/command.h"
#include "source/source.h"

enum {
	OPT_SOURCE,
	OPT_FUNCTION,
	OPT_EVENTS,
	NR_WATCH_OPTIONS,
};

#define WATCH_OPTIONS                                                                             \
	[OPT_SOURCE] = { "source", 0, "NAME",                                                     \
			 "hooks, bpf or counters (default: the best present)" },                  \
	[OPT_FUNCTION] = { "function", 0, "SYMBOL", "time this kernel function as the handler" }, \
	[OPT_EVENTS] = { "events", 0, "LIST", "count these too: cache, tlb or any libpfm4 name" }

static inline struct qc_source_options watch_options(const struct arguments *args)
{
	return (struct qc_source_options){
		.source = args->option[OPT_SOURCE],
		.function = args->option[OPT_FUNCTION],
		.events = args->option[OPT_EVENTS],
		.ledger = true,
	};
}

#endif /* QC_SOURCE_OPTIONS_H */
