/* SPDX-License-Identifier: GPL-2.0 */
/* dpdk-cap's command line. */
#ifndef DPDK_CAP_OPTIONS_H
#define DPDK_CAP_OPTIONS_H

#include <stdio.h>

#include <qcycles/handler_spec.h>

#include "cmd/capture/writer.h"
#include "sys/events/list.h"

/* What was not given is 0 or NULL, unless it has a default. */
struct options {
	int eal_argc; /* the words before "--", the program's name included */
	char **eal_argv;
	const char *sweep; /* its list, or "" */
	const char *port;
	const char *output;
	struct qc_handler_spec handler;
	struct qc_event_list events;
	struct qc_writer_options writer; /* with -w, it has --count */
	const char *format;
	const char *needs_writer; /* an option that means nothing without -w */
	u64 ring_mb;
	double seconds;
	u64 count;
	u64 queues;
	u64 mtu;
	u64 mbufs;
	bool handler_given;
	bool compare;
	bool control;
	bool json;
	bool help;
};

int options_parse(struct options *options, int argc, char **argv, struct qc_error *err);
void options_usage(FILE *out);

/* For the parser's own two files. The first two read getopt's optarg. */
int options_number(const char *name, u64 min, u64 max, u64 *number, struct qc_error *err);
int options_parse_writer(struct options *options, int option, struct qc_error *err);
int options_check_writer(struct options *options, struct qc_error *err);

#endif /* DPDK_CAP_OPTIONS_H */
