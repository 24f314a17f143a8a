// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "handlers.h"
#include "options.h"
#include "record/snapshot.h"

#define COMPARE_SECONDS 3
#define MAX_SECONDS 1e8
#define MIN_MTU 68
#define DEFAULT_MTU 1500
#define MIN_MBUFS 2047
#define DEFAULT_MBUFS 4095
#define DEFAULT_RING_MB 8
#define MAX_MBUFS (1 << 24)

static const struct option long_options[] = {
	{ "compare", no_argument, NULL, 'X' },
	{ "sweep", optional_argument, NULL, 'L' },
	{ "handler", required_argument, NULL, 'H' },
	{ "events", required_argument, NULL, 'E' },
	{ "seconds", required_argument, NULL, 'S' },
	{ "count", required_argument, NULL, 'N' },
	{ "port", required_argument, NULL, 'P' },
	{ "queues", required_argument, NULL, 'Q' },
	{ "mtu", required_argument, NULL, 'M' },
	{ "mbufs", required_argument, NULL, 'B' },
	{ "json", no_argument, NULL, 'J' },
	{ "output", required_argument, NULL, 'o' },
	{ "write", required_argument, NULL, 'w' },
	{ "snaplen", required_argument, NULL, 's' },
	{ "file-size", required_argument, NULL, 'C' },
	{ "file-seconds", required_argument, NULL, 'G' },
	{ "files", required_argument, NULL, 'W' },
	{ "format", required_argument, NULL, 'F' },
	{ "per-queue", no_argument, NULL, 'U' },
	{ "ring-mb", required_argument, NULL, 'R' },
	{ "control", no_argument, NULL, 'K' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

void options_usage(FILE *out)
{
	fputs("usage: dpdk-cap [EAL options] -- [options]\n"
	      "Measures cycles per packet in a DPDK poll loop, one queue per lcore.\n"
	      "\n"
	      "  --compare      show the kernel's paths beside DPDK; runs for 3 seconds\n"
	      "  --sweep LIST   show the cost with 1,2,4... lcores, or those listed, and why\n"
	      "  --handler H    count (default), parse, flows, flows-shared, spin:N or user\n"
	      "  --events LIST  count these too: cache, tlb or any libpfm4 name\n"
	      "  --seconds S    stop after S seconds; without it, Ctrl-C stops\n"
	      "  --count N      stop once N packets have come\n"
	      "  --port P       a port's number or device name (default: the first)\n"
	      "  --queues N     receive queues (default: as many as lcores and port allow)\n"
	      "  --mtu N        largest frame's payload (default: 1500)\n"
	      "  --mbufs N      buffers per queue (default: 4095)\n"
	      "  --json         print JSON in place of the table\n"
	      "  -o FILE        also write a recording, one snapshot a second\n"
	      "  --control      write a recording to stdout, one snapshot per line of stdin\n"
	      "  -h, --help     show this\n"
	      "\n"
	      "  -w, --write FILE        also capture the frames to FILE; - is standard output\n"
	      "  -s, --snaplen BYTES     keep this much of each frame; 0 is all\n"
	      "  -C, --file-size MB      start a new file at MB million bytes\n"
	      "  -G, --file-seconds S    start a new file every S seconds; FILE is for strftime\n"
	      "  -W, --files N           with -C, keep N files; with only -G, stop after N\n"
	      "  --format NAME           pcapng, or pcap (the default for FILE.pcap)\n"
	      "  --per-queue             write a file for each queue\n"
	      "  --ring-mb N             MiB of ring for each queue (default: 8)\n"
	      "\n"
	      "  dpdk-cap -l 0-7 -- --compare\n"
	      "  dpdk-cap -l 0 --no-huge --no-pci --vdev net_null0 -- --seconds 1\n",
	      out);
}

int options_number(const char *name, u64 min, u64 max, u64 *number, struct qc_error *err)
{
	if (qc_parse_u64(optarg, 10, number) && *number >= min && *number <= max)
		return 0;
	return qc_bad_input(err, "bad --%s '%s'; give a whole number from %" PRIu64 " to %" PRIu64,
			    name, optarg, min, max);
}

static int parse_seconds(double *seconds, struct qc_error *err)
{
	char *end;

	*seconds = strtod(optarg, &end);
	if (!*end && *seconds > 0 && *seconds <= MAX_SECONDS)
		return 0;
	return qc_bad_input(err, "bad --seconds '%s'; give a time such as 2.5", optarg);
}

static int parse_handler(struct options *options, struct qc_error *err)
{
	if (!qc_handler_lookup(optarg, &options->handler))
		return qc_bad_input(err, "unknown handler '%s'; %s", optarg, QC_HANDLER_CHOICES);
	if (!handler_is_built_in(options->handler.id))
		return qc_bad_input(err,
				    "the handler 'user' is not built in; run make HANDLER=my.c");
	options->handler_given = true;
	return 0;
}

/* getopt takes an optional value only after "=". */
static const char *sweep_list(const struct options *o)
{
	const char *next = o->eal_argv[o->eal_argc + optind];

	if (!next || *next == '-')
		return "";
	optind++;
	return next;
}

/* @word is the argument in which getopt found @option. */
static int parse_one(struct options *o, int option, const char *word, struct qc_error *err)
{
	switch (option) {
	case 'L':
		o->sweep = optarg ?: sweep_list(o);
		return 0;
	case 'H':
		return parse_handler(o, err);
	case 'E':
		return qc_event_list_parse(&o->events, optarg, err);
	case 'S':
		return parse_seconds(&o->seconds, err);
	case 'N':
		return options_number("count", 1, INT64_MAX, &o->count, err);
	case 'Q':
		return options_number("queues", 1, QC_MAX_QUEUES, &o->queues, err);
	case 'M':
		return options_number("mtu", MIN_MTU, UINT16_MAX, &o->mtu, err);
	case 'B':
		return options_number("mbufs", MIN_MBUFS, MAX_MBUFS, &o->mbufs, err);
	case 'P':
		o->port = optarg;
		return 0;
	case 'o':
		o->output = optarg;
		return 0;
	case 'w':
		o->writer.path = optarg;
		return 0;
	case 's':
	case 'C':
	case 'G':
	case 'W':
	case 'R':
	case 'F':
	case 'U':
		o->needs_writer = word;
		return options_parse_writer(o, option, err);
	case 'X':
		o->compare = true;
		return 0;
	case 'J':
		o->json = true;
		return 0;
	case 'K':
		o->control = true;
		return 0;
	case 'h':
		o->help = true;
		return 0;
	case ':':
		return qc_bad_input(err, "%s needs a value; see dpdk-cap --help", word);
	default:
		return qc_bad_input(
			err,
			"unknown option '%s'; EAL's go before --, and dpdk-cap --help lists the others",
			word);
	}
}

/* @argv starts with "--", which getopt takes for the program's name. */
static int parse_own(struct options *o, int argc, char **argv, struct qc_error *err)
{
	int option, at = 1;

	optind = 0;
	while ((option = getopt_long(argc, argv, "-:ho:w:s:C:G:W:", long_options, NULL)) != -1) {
		if (parse_one(o, option, argv[at], err))
			return -1;
		at = optind;
	}
	return optind < argc ? parse_one(o, '?', argv[optind], err) : 0;
}

int options_parse(struct options *o, int argc, char **argv, struct qc_error *err)
{
	int split;

	*o = (struct options){
		.mtu = DEFAULT_MTU,
		.mbufs = DEFAULT_MBUFS,
		.ring_mb = DEFAULT_RING_MB,
		.writer.snaplen = QC_RING_MAX_SNAPLEN,
	};
	for (split = 1; split < argc && strcmp(argv[split], "--") != 0; split++)
		if (!strcmp(argv[split], "--help") || !strcmp(argv[split], "-h"))
			o->help = true;
	o->eal_argc = split;
	o->eal_argv = argv;

	if (split < argc && parse_own(o, argc - split, argv + split, err))
		return -1;
	if (o->control && (o->compare || o->output || o->count || o->seconds > 0))
		return qc_bad_input(
			err,
			"--control runs until its input ends; leave out --compare, --seconds, --count and -o");
	if (o->compare && !o->count && o->seconds <= 0)
		o->seconds = COMPARE_SECONDS;
	return options_check_writer(o, err);
}
