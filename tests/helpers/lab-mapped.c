// SPDX-License-Identifier: GPL-2.0
/*
 * lab-mapped 2|3 [fanout]: a small ring of that TPACKET version on eth2, which is
 * never read. At each SIGUSR1 it asks for its statistics, and prints their sum.
 */
#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void set(int fd, int option, const void *value, socklen_t size)
{
	if (setsockopt(fd, SOL_PACKET, option, value, size))
		err(1, "setting option %d", option);
}

static int open_ring(int version, int fanout)
{
	struct tpacket_req3 ring = { 4096, 2, 2048, 4, .tp_retire_blk_tov = 60000 };
	struct sockaddr_ll port = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_ALL),
		.sll_ifindex = (int)if_nametoindex("eth2"),
	};
	int fd = socket(AF_PACKET, SOCK_RAW, 0), group = 7 | PACKET_FANOUT_LB << 16;

	set(fd, PACKET_VERSION, &version, sizeof(version));
	set(fd, PACKET_RX_RING, &ring, sizeof(ring));
	if (bind(fd, (struct sockaddr *)&port, sizeof(port)))
		err(1, "binding to eth2");
	if (fanout)
		set(fd, PACKET_FANOUT, &group, sizeof(group));
	return fd;
}

int main(int argc, char **argv)
{
	unsigned long packets = 0, drops = 0;
	sigset_t ask;
	int fd;

	if (argc < 2)
		errx(2, "usage: lab-mapped 2|3 [fanout]");
	fd = open_ring(strcmp(argv[1], "2") ? TPACKET_V3 : TPACKET_V2, argc > 2);
	sigemptyset(&ask);
	sigaddset(&ask, SIGUSR1);
	sigprocmask(SIG_BLOCK, &ask, NULL);
	setlinebuf(stdout);
	puts("ready");
	for (;;) {
		struct tpacket_stats_v3 stats;
		socklen_t size = sizeof(stats);

		if (sigwaitinfo(&ask, NULL) < 0)
			continue;
		if (getsockopt(fd, SOL_PACKET, PACKET_STATISTICS, &stats, &size))
			err(1, "asking for the statistics");
		packets += stats.tp_packets;
		drops += stats.tp_drops;
		printf("kept %lu dropped %lu\n", packets - drops, drops);
	}
}
