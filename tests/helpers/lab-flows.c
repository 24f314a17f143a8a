// SPDX-License-Identifier: GPL-2.0
/*
 * lab-flows INTERFACE N: sends N UDP frames of 256 flows, to nobody's address,
 * and prints the ticks that a frame took in the median run of 256.
 */
#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include <qcycles/tsc.h>

#define FLOWS 256
#define MAX_RUNS 4096
#define SOURCE_PORT (ETH_HLEN + 20)

int main(int argc, char **argv)
{
	u8 frame[ETH_ZLEN] = { 2, [6] = 2, [12] = 0x08, [14] = 0x45, [17] = 46, [23] = IPPROTO_UDP };
	struct sockaddr_ll to = { .sll_family = AF_PACKET, .sll_protocol = htons(ETH_P_IP) };
	int fd = socket(AF_PACKET, SOCK_RAW, 0);
	static u32 ticks[MAX_RUNS];
	unsigned int runs = 0;
	u64 start = qc_tsc();
	long i, count;

	if (argc != 3)
		errx(2, "usage: lab-flows INTERFACE N");
	to.sll_ifindex = (int)if_nametoindex(argv[1]);
	count = strtol(argv[2], NULL, 10);
	for (i = 1; i <= count; i++) {
		frame[SOURCE_PORT] = i % FLOWS;
		if (sendto(fd, frame, sizeof(frame), 0, (struct sockaddr *)&to, sizeof(to)) < 0)
			err(1, "sendto");
		if (i % FLOWS || runs == MAX_RUNS)
			continue;
		ticks[runs++] = (qc_tsc() - start) / FLOWS;
		start = qc_tsc();
	}
	printf("%u\n", qc_median(ticks, runs));
	return 0;
}
