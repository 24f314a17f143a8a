// SPDX-License-Identifier: GPL-2.0
/*
 * lab-slow-sender N HOW: sends N datagrams to a loopback socket of its own, and
 * after each waits in one of these ways.
 *
 *   tick     for a reply that never comes, with a timeout of one microsecond,
 *            which the kernel rounds up to a tick
 *   NUMBER   asleep, for that many microseconds
 *   none     not at all
 */
#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static int connect_to_sink(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct timeval timeout = { .tv_usec = 1 };
	int sink = socket(AF_INET, SOCK_DGRAM, 0);
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	socklen_t size = sizeof(address);

	if (sink < 0 || fd < 0 || bind(sink, (struct sockaddr *)&address, size) ||
	    getsockname(sink, (struct sockaddr *)&address, &size) ||
	    connect(fd, (struct sockaddr *)&address, size) ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)))
		err(1, "socket");
	return fd;
}

int main(int argc, char **argv)
{
	char byte = 0;
	long left;
	int fd;

	if (argc != 3)
		errx(2, "usage: lab-slow-sender N tick|none|MICROSECONDS");
	fd = connect_to_sink();
	for (left = strtol(argv[1], NULL, 10); left > 0; left--) {
		if (send(fd, &byte, 1, 0) < 0)
			err(1, "send");
		if (!strcmp(argv[2], "none"))
			continue;
		if (strcmp(argv[2], "tick") != 0)
			usleep(strtoul(argv[2], NULL, 10));
		else if (recv(fd, &byte, 1, 0) >= 0 || errno != EAGAIN)
			err(1, "recv");
	}
	return 0;
}
