// SPDX-License-Identifier: GPL-2.0
/* Reads UDP port 9 with a socket that polls the NIC itself, until killed. */
#include <err.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>

int main(void)
{
	struct sockaddr_in local = { .sin_family = AF_INET, .sin_port = htons(9) };
	int fd = socket(AF_INET, SOCK_DGRAM, 0), microseconds = 100000;
	char byte;

	if (setsockopt(fd, SOL_SOCKET, SO_BUSY_POLL, &microseconds, sizeof(microseconds)) ||
	    bind(fd, (struct sockaddr *)&local, sizeof(local)))
		err(1, "setting up the socket");
	puts("ready");
	fflush(stdout);

	/* Only a connected socket learns which NAPI instance to poll. */
	if (recvfrom(fd, &byte, 1, 0, (struct sockaddr *)&local, &(socklen_t){ sizeof(local) }) <
		    0 ||
	    connect(fd, (struct sockaddr *)&local, sizeof(local)))
		err(1, "connecting to the sender");
	while (recv(fd, &byte, 1, 0) >= 0)
		;
	err(1, "recv");
}
