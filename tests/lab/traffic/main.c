// SPDX-License-Identifier: GPL-2.0
/* lab-traffic: asks the lab's wire for frames, and sleeps until they are in. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "traffic.h"

static void upload(struct wire *wire, int fd, const char *path)
{
	static char chunk[sizeof(wire->mailbox->data)];
	ssize_t len;

	while ((len = read(fd, chunk, sizeof(chunk))) > 0) {
		memcpy(wire->mailbox->data, chunk, len);
		wire->mailbox->data_len = len;
		wire_command(wire, WIRE_UPLOAD, path);
	}
	if (len < 0)
		err(EXIT_USAGE, "%s", path);
}

static enum wire_origin supply_capture(struct wire *wire, const char *path)
{
	int fd = open(path, O_RDONLY);

	if (fd < 0 && errno != ENOENT)
		err(EXIT_USAGE, "%s", path);
	if (fd < 0) {
		snprintf(wire->mailbox->data, sizeof(wire->mailbox->data), "%s", path);
		return WIRE_HOST_PCAP;
	}
	upload(wire, fd, path);
	close(fd);
	return WIRE_GUEST_PCAP;
}

static int catch_stop_signals(void)
{
	sigset_t signals;
	int fd;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	fd = signalfd(-1, &signals, 0);
	if (fd < 0)
		err(EXIT_FAILURE, "signalfd");
	return fd;
}

/* Returns whether the run came to its end, and was not stopped by a signal. */
static bool run(struct wire *wire, const struct options *options)
{
	struct wire_request request = options->request;
	struct pollfd events[] = {
		{ .events = POLLIN },
		{ .events = POLLIN, .fd = catch_stop_signals() },
	};

	wire_claim(wire);
	if (options->pcap)
		request.origin = supply_capture(wire, options->pcap);
	wire->mailbox->request = request;
	wire_command(wire, WIRE_START, options->pcap ?: options->port);
	if (options->ready)
		dprintf(STDOUT_FILENO, "ready\n");

	events[0].fd = wire->irq_fd;
	if (poll(events, 2, -1) < 0)
		err(EXIT_FAILURE, "poll");
	wire_command(wire, WIRE_STOP, options->port);
	return events[0].revents & POLLIN;
}

static void print_stat(const char *key, uint64_t value)
{
	printf("%s %" PRIu64 "\n", key, value);
}

static void print_stats(struct wire *wire)
{
	struct wire_stats stats;
	unsigned int queue;

	wire_command(wire, WIRE_READ_STATS, "--stats");
	stats = wire->mailbox->stats;
	print_stat("offered", stats.offered);
	print_stat("bytes", stats.bytes);
	print_stat("delivered", stats.delivered);
	print_stat("dropped_ring", stats.dropped_ring);
	print_stat("dropped_fifo", stats.dropped_fifo);
	print_stat("dropped_length", stats.dropped_length);
	print_stat("dropped_down", stats.dropped_down);
	print_stat("lost_at_reset", stats.lost_at_reset);
	for (queue = 0; queue < WIRE_QUEUES; queue++)
		if (queue < stats.queues || stats.queue_delivered[queue])
			printf("queue_%u_delivered %" PRIu64 "\n", queue,
			       stats.queue_delivered[queue]);
	print_stat("tx_frames", stats.tx_frames);
	print_stat("elapsed_ns", stats.elapsed_ns);
}

int main(int argc, char **argv)
{
	struct options options;
	bool complete = true;
	struct wire wire;

	parse_options(argc, argv, &options);
	wire_open(&wire, options.port);
	if (options.link)
		wire_command(&wire, options.link, "--link");
	if (options.tx_delay_us != WIRE_NONE) {
		wire.mailbox->tx_delay_us = options.tx_delay_us;
		wire_command(&wire, WIRE_TX_DELAY, "--tx-delay");
	}
	if (options.send)
		complete = run(&wire, &options) || !options.request.count;
	if (options.stats)
		print_stats(&wire);
	if (!complete)
		errx(EXIT_FAILURE, "stopped before the last frame");
	return EXIT_SUCCESS;
}
