// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "traffic.h"

/*
 * 233.252.0.1, a multicast group that the guest has not joined. An unroutable
 * unicast address is dropped at routing too, but costs a route entry a frame,
 * which RCU frees outside the poll: 5% of the work that no queue would show.
 */
#define DEFAULT_DST_IP 0xe9fc0001
#define DISCARD_PORT 9
#define DEFAULT_FLOWS 1024

enum option_id {
	OPT_COUNT,
	OPT_PORT,
	OPT_PCAP,
	OPT_RATE,
	OPT_BURST,
	OPT_GAP,
	OPT_QUEUE,
	OPT_BAD_EVERY,
	OPT_GSO,
	OPT_LINK,
	OPT_TX_DELAY,
	OPT_STATS,
	OPT_HELP,
	/* From here on, options shape generated frames. */
	OPT_SIZE,
	OPT_FLOWS,
	OPT_VLAN,
	OPT_TCP,
	OPT_DST_IP,
	OPT_DST_PORT,
	OPTIONS
};

static const struct {
	const char *name;
	const char *argument;
	const char *help;
} table[OPTIONS] = {
	[OPT_COUNT] = { "count", "N", "frames to offer; 0 runs until killed" },
	[OPT_PORT] = { "port", "NAME", "eth2 (default) or dpdk" },
	[OPT_PCAP] = { "pcap", "FILE", "replay a guest's or host's capture" },
	[OPT_RATE] = { "rate", "PPS", "keep this pace, and overflow rings" },
	[OPT_BURST] = { "burst", "N", "N frames at once, to an idle driver" },
	[OPT_GAP] = { "gap", "US", "idle time between lossless bursts" },
	[OPT_QUEUE] = { "queue", "Q", "only what RSS now steers to queue Q" },
	[OPT_BAD_EVERY] = { "bad-every", "N", "a bad CRC on each Nth frame" },
	[OPT_GSO] = { "gso", NULL, "virtio-net's host merges TCP segments" },
	[OPT_LINK] = { "link", "up|down", "plug or unplug the cable" },
	[OPT_TX_DELAY] = { "tx-delay", "US", "complete sent frames this late" },
	[OPT_STATS] = { "stats", NULL, "print the wire's own counts" },
	[OPT_HELP] = { "help", NULL, "print this" },
	[OPT_SIZE] = { "size", "BYTES", "without CRC or VLAN tag (60)" },
	[OPT_FLOWS] = { "flows", "N", "flows that take turns (1024)" },
	[OPT_VLAN] = { "vlan", "ID", "add an 802.1Q tag" },
	[OPT_TCP] = { "tcp", NULL, "in-order TCP segments instead of UDP" },
	[OPT_DST_IP] = { "dst-ip", "A", "destination address (233.252.0.1)" },
	[OPT_DST_PORT] = { "dst-port", "P", "destination port (9)" },
};

static void print_help(void)
{
	int id;

	puts("usage: lab-traffic --count N | --pcap FILE [OPTION...]");
	for (id = 0; id < OPTIONS; id++)
		printf("  --%-9s %-8s %s\n", table[id].name, table[id].argument ?: "",
		       table[id].help);
}

static uint64_t number(enum option_id id, uint64_t min, uint64_t max)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(optarg, &end, 10);
	if (!isdigit((unsigned char)*optarg) || *end || errno || value < min || value > max)
		errx(EXIT_USAGE, "--%s '%s': use an integer from %" PRIu64 " to %" PRIu64,
		     table[id].name, optarg, min, max);
	return value;
}

static uint32_t ip_address(void)
{
	struct in_addr address;

	if (inet_pton(AF_INET, optarg, &address) != 1)
		errx(EXIT_USAGE, "--dst-ip '%s': use an IPv4 address", optarg);
	return ntohl(address.s_addr);
}

static enum wire_command link_command(void)
{
	if (!strcmp(optarg, "up"))
		return WIRE_LINK_UP;
	if (!strcmp(optarg, "down"))
		return WIRE_LINK_DOWN;
	errx(EXIT_USAGE, "--link '%s': use up or down", optarg);
}

static void set_frame_option(struct wire_request *request, enum option_id id)
{
	if (id == OPT_SIZE)
		request->size = number(id, WIRE_MIN_FRAME, WIRE_MAX_FRAME);
	else if (id == OPT_FLOWS)
		request->flows = number(id, 1, WIRE_MAX_FLOWS);
	else if (id == OPT_VLAN)
		request->vlan = number(id, 0, 4094);
	else if (id == OPT_TCP)
		request->origin = WIRE_TCP;
	else if (id == OPT_DST_IP)
		request->dst_ip = ip_address();
	else if (id == OPT_DST_PORT)
		request->dst_port = number(id, 1, UINT16_MAX);
}

static void set_option(struct options *options, enum option_id id)
{
	struct wire_request *request = &options->request;

	if (id == OPT_COUNT)
		request->count = number(id, 0, INT64_MAX);
	else if (id == OPT_PORT)
		options->port = optarg;
	else if (id == OPT_PCAP)
		options->pcap = optarg;
	else if (id == OPT_RATE)
		request->rate = number(id, 1, WIRE_MAX_RATE);
	else if (id == OPT_BURST)
		request->burst = number(id, 1, WIRE_MAX_BURST);
	else if (id == OPT_GAP)
		request->gap_us = number(id, 1, 10000000);
	else if (id == OPT_QUEUE)
		request->queue = number(id, 0, WIRE_QUEUES - 1);
	else if (id == OPT_BAD_EVERY)
		request->bad_every = number(id, 1, UINT32_MAX);
	else if (id == OPT_GSO)
		request->gso = true;
	else if (id == OPT_LINK)
		options->link = link_command();
	else if (id == OPT_TX_DELAY)
		options->tx_delay_us = (int)number(id, 0, 1000000);
	else if (id == OPT_STATS)
		options->stats = true;
	else
		set_frame_option(request, id);
}

static int next_option(int argc, char **argv)
{
	struct option known[OPTIONS + 1] = {};
	int id;

	for (id = 0; id < OPTIONS; id++)
		known[id] = (struct option){ table[id].name, !!table[id].argument, NULL, id };
	id = getopt_long(argc, argv, "+:", known, NULL);
	if (id == ':')
		errx(EXIT_USAGE, "%s needs a value", argv[optind - 1]);
	if (id == '?')
		errx(EXIT_USAGE, "unknown option '%s'; see --help", argv[optind - 1]);
	if (id < 0 && optind < argc)
		errx(EXIT_USAGE, "unexpected '%s'; see --help", argv[optind]);
	return id;
}

static void check_combination(const bool *given)
{
	bool send = given[OPT_COUNT] || given[OPT_PCAP];
	bool other = given[OPT_LINK] || given[OPT_TX_DELAY] || given[OPT_STATS];
	bool shaped = false;
	int id;

	for (id = 0; id < OPTIONS; id++) {
		if (!given[id] || id == OPT_PORT || id == OPT_LINK || id == OPT_TX_DELAY ||
		    id == OPT_STATS)
			continue;
		shaped = true;
		if (id >= OPT_SIZE && given[OPT_PCAP])
			errx(EXIT_USAGE, "--%s does not apply to --pcap", table[id].name);
	}
	if (!send && (shaped || !other))
		errx(EXIT_USAGE, "give --count N or --pcap FILE; see --help");
	if (given[OPT_GAP] && (!given[OPT_BURST] || given[OPT_RATE]))
		errx(EXIT_USAGE, "--gap needs --burst, and no --rate");
}

void parse_options(int argc, char **argv, struct options *options)
{
	static const struct wire_request defaults = {
		.count = WIRE_ONE_PASS,
		.origin = WIRE_UDP,
		.size = WIRE_MIN_FRAME,
		.flows = DEFAULT_FLOWS,
		.queue = WIRE_NONE,
		.vlan = WIRE_NONE,
		.dst_ip = DEFAULT_DST_IP,
		.dst_port = DISCARD_PORT,
	};
	bool given[OPTIONS] = {};
	int id;

	*options =
		(struct options){ .request = defaults, .port = "eth2", .tx_delay_us = WIRE_NONE };
	while ((id = next_option(argc, argv)) >= 0) {
		if (id == OPT_HELP) {
			print_help();
			exit(EXIT_SUCCESS);
		}
		set_option(options, id);
		given[id] = true;
	}
	check_combination(given);
	options->send = given[OPT_COUNT] || given[OPT_PCAP];
}
