// SPDX-License-Identifier: GPL-2.0
/* lab-send N: sends N frames of the local experimental type out of eth2. */
#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <stdlib.h>
#include <sys/socket.h>

int main(int argc, char **argv)
{
	unsigned char frame[ETH_ZLEN] = { 2, [6] = 2, [12] = 0x88, 0xb5 };
	struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_ifindex = (int)if_nametoindex("eth2"),
	};
	int fd = socket(AF_PACKET, SOCK_RAW, 0);
	long left;

	if (argc != 2)
		errx(2, "usage: lab-send N");
	for (left = strtol(argv[1], NULL, 10); left > 0; left--)
		if (sendto(fd, frame, sizeof(frame), 0, (struct sockaddr *)&to, sizeof(to)) < 0)
			err(1, "sendto");
	return 0;
}
