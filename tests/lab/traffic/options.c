// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdlib.h>

#include "cli/command.h"
#include "traffic.h"

/*
 * 233.252.0.1, a multicast group that the guest has not joined. An unroutable
 * unicast address is dropped at routing too, but costs a route entry a frame,
 * which RCU frees outside the poll: 5% of the work that no queue would show.
 */
#define DEFAULT_DST_IP 0xe9fc0001
#define DISCARD_PORT 9
#define DEFAULT_FLOWS 1024

enum {
	OPT_PORT,
	OPT_LINK,
	OPT_TX_DELAY,
	OPT_STATS,
	/* From here on, options are for sending. */
	OPT_COUNT,
	OPT_PCAP,
	OPT_RATE,
	OPT_BURST,
	OPT_GAP,
	OPT_QUEUE,
	OPT_BAD_EVERY,
	OPT_GSO,
	OPT_READY,
	/* And from here on, they shape generated frames. */
	OPT_SIZE,
	OPT_FLOWS,
	OPT_VLAN,
	OPT_TCP,
	OPT_DST_IP,
	OPT_DST_PORT,
	NR_OPTIONS
};

static const struct command command = {
	.operands = "",
	.summary = "Ask the lab's wire for frames, and sleep until they are in",
	.details = "To send, give --count or --pcap.",
	.no_json = true,
	.options = {
		[OPT_PORT] = { "port", 0, "NAME", "eth2 (default) or dpdk" },
		[OPT_LINK] = { "link", 0, "up|down", "plug or unplug the cable" },
		[OPT_TX_DELAY] = { "tx-delay", 0, "US", "complete sent frames this late",
				   0, 1e6, true },
		[OPT_STATS] = { "stats", 0, NULL, "print the wire's own counts" },
		[OPT_COUNT] = { "count", 0, "N", "frames to offer; 0 runs until killed",
				0, 1e15, true },
		[OPT_PCAP] = { "pcap", 0, "FILE", "replay a guest's or host's capture" },
		[OPT_RATE] = { "rate", 0, "PPS", "keep this pace, and overflow rings",
			       1, WIRE_MAX_RATE, true },
		[OPT_BURST] = { "burst", 0, "N", "N frames at once, to an idle driver",
				1, WIRE_MAX_BURST, true },
		[OPT_GAP] = { "gap", 0, "US", "idle time between lossless bursts", 1, 1e7, true },
		[OPT_QUEUE] = { "queue", 0, "Q", "only what RSS now steers to queue Q",
				0, WIRE_QUEUES - 1, true },
		[OPT_BAD_EVERY] = { "bad-every", 0, "N", "a bad CRC on each Nth frame",
				    1, UINT32_MAX, true },
		[OPT_GSO] = { "gso", 0, NULL, "virtio-net's host merges TCP segments" },
		[OPT_READY] = { "ready", 0, NULL, "print \"ready\" once the run has begun" },
		[OPT_SIZE] = { "size", 0, "BYTES", "without CRC or VLAN tag (60)",
			       WIRE_MIN_FRAME, WIRE_MAX_FRAME, true },
		[OPT_FLOWS] = { "flows", 0, "N", "flows that alternate (1024)",
				1, WIRE_MAX_FLOWS, true },
		[OPT_VLAN] = { "vlan", 0, "ID", "add an 802.1Q tag", 0, 4094, true },
		[OPT_TCP] = { "tcp", 0, NULL, "in-order TCP segments instead of UDP" },
		[OPT_DST_IP] = { "dst-ip", 0, "A", "destination address (233.252.0.1)" },
		[OPT_DST_PORT] = { "dst-port", 0, "P", "destination port (9)",
				   1, UINT16_MAX, true },
	},
};

/* The name of the first option from @id on that was given, or NULL. */
static const char *given_from(const struct arguments *args, unsigned int id)
{
	for (; id < NR_OPTIONS; id++)
		if (args->option[id])
			return command.options[id].name;
	return NULL;
}

static int check_combination(const struct arguments *args, struct qc_error *err)
{
	const char *const *given = args->option;
	bool send = given[OPT_COUNT] || given[OPT_PCAP];
	bool other = given[OPT_LINK] || given[OPT_TX_DELAY] || given[OPT_STATS];
	const char *shaping = given_from(args, OPT_SIZE);

	if (shaping && given[OPT_PCAP])
		return qc_bad_input(err, "--%s does not apply to --pcap", shaping);
	if (!send && (given_from(args, OPT_COUNT) || !other))
		return qc_bad_input(err, "give --count N or --pcap FILE; see --help");
	if (given[OPT_GAP] && (!given[OPT_BURST] || given[OPT_RATE]))
		return qc_bad_input(err, "--gap needs --burst, and no --rate");
	return 0;
}

static int read_request(struct wire_request *request, const struct arguments *args,
			struct qc_error *err)
{
	struct in_addr address = { htonl(DEFAULT_DST_IP) };
	const char *dst_ip = args->option[OPT_DST_IP];

	if (dst_ip && inet_pton(AF_INET, dst_ip, &address) != 1)
		return qc_bad_input(err, "--dst-ip is '%s'; give an IPv4 address", dst_ip);
	*request = (struct wire_request){
		.count = args->option[OPT_COUNT] ? (u64)args->number[OPT_COUNT] : WIRE_ONE_PASS,
		.origin = args->option[OPT_TCP] ? WIRE_TCP : WIRE_UDP,
		.rate = (u32)args->number[OPT_RATE],
		.burst = (u32)args->number[OPT_BURST],
		.gap_us = (u32)args->number[OPT_GAP],
		.queue = (int)number_or(args, OPT_QUEUE, WIRE_NONE),
		.bad_every = (u32)args->number[OPT_BAD_EVERY],
		.gso = !!args->option[OPT_GSO],
		.size = (u32)number_or(args, OPT_SIZE, WIRE_MIN_FRAME),
		.flows = (u32)number_or(args, OPT_FLOWS, DEFAULT_FLOWS),
		.vlan = (int)number_or(args, OPT_VLAN, WIRE_NONE),
		.dst_ip = ntohl(address.s_addr),
		.dst_port = (u32)number_or(args, OPT_DST_PORT, DISCARD_PORT),
	};
	return 0;
}

static int read_options(struct options *options, const struct arguments *args, struct qc_error *err)
{
	const char *link = args->option[OPT_LINK];

	*options = (struct options){
		.port = args->option[OPT_PORT] ?: "eth2",
		.pcap = args->option[OPT_PCAP],
		.tx_delay_us = (int)number_or(args, OPT_TX_DELAY, WIRE_NONE),
		.send = args->option[OPT_COUNT] || args->option[OPT_PCAP],
		.stats = args->option[OPT_STATS],
		.ready = args->option[OPT_READY],
	};
	if (link && strcmp(link, "up") != 0 && strcmp(link, "down") != 0)
		return qc_bad_input(err, "--link is '%s'; give up or down", link);
	if (link)
		options->link = strcmp(link, "up") ? WIRE_LINK_DOWN : WIRE_LINK_UP;
	return read_request(&options->request, args, err) ?: check_combination(args, err);
}

void parse_options(int argc, char **argv, struct options *options)
{
	struct arguments args;
	struct qc_error err;

	program_name = "lab-traffic";
	if (parse_arguments(&args, &command, argc, argv, &err) ||
	    (args.help ? print_help(&command, &err) : read_options(options, &args, &err))) {
		say("%s", err.text);
		exit(EXIT_USAGE);
	}
	if (args.help)
		exit(EXIT_SUCCESS);
}
