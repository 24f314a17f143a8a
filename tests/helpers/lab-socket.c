// SPDX-License-Identifier: GPL-2.0
/*
 * lab-socket read udp|tcp|packet|queue PORT N [US]
 * lab-socket send udp|tcp ADDRESS PORT N [US]
 *
 * The reader prints "ready", and takes N messages. With US, it lets each lie
 * in the socket that long. The sender leaves US between messages. "queue" is
 * UDP, and prints the queue_mapping of each message's skb.
 */
#include <arpa/inet.h>
#include <err.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MESSAGE_SIZE 18
/* Only so that none is left behind. A reader waits while BPF loads, which may take minutes. */
#define PATIENCE_SECONDS 900

static char message[MESSAGE_SIZE];

static long number(const char *text)
{
	return text ? strtol(text, NULL, 10) : 0;
}

static int check(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static int open_inet(const char *kind, const char *address, const char *port, bool listener)
{
	struct addrinfo *found, hints = {
		.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
		.ai_socktype = strcmp(kind, "tcp") ? SOCK_DGRAM : SOCK_STREAM,
	};
	int fd, on = 1;

	if (getaddrinfo(address, port, &hints, &found))
		errx(2, "bad address or port");
	fd = check(socket(found->ai_family, found->ai_socktype, 0), "socket");
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	check((listener ? bind : connect)(fd, found->ai_addr, found->ai_addrlen), address);
	freeaddrinfo(found);
	return fd;
}

/* A filter's result is how many bytes to keep. */
static void cut_to_queue_mapping(int fd)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_QUEUE),
		BPF_STMT(BPF_ALU | BPF_ADD | BPF_K, sizeof(struct udphdr)),
		BPF_STMT(BPF_RET | BPF_A, 0),
	};
	struct sock_fprog filter = { sizeof(code) / sizeof(*code), code };

	check(setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)), "filter");
}

static void read_messages(char **args)
{
	bool tcp = !strcmp(args[0], "tcp"), queue = !strcmp(args[0], "queue");
	struct pollfd input = { .events = POLLIN };
	long left, delay = number(args[3]);

	input.fd = strcmp(args[0], "packet") ?
			   open_inet(args[0], "::", args[1], true) :
			   check(socket(AF_PACKET, SOCK_RAW, htons(ETH_P_ALL)), "socket");
	if (tcp)
		check(listen(input.fd, 1), "listen");
	if (queue)
		cut_to_queue_mapping(input.fd);
	puts("ready");
	fflush(stdout);
	if (tcp)
		input.fd = check(accept(input.fd, NULL, NULL), "accept");
	for (left = number(args[2]); left > 0; left--) {
		int length;

		if (delay) {
			poll(&input, 1, -1);
			usleep(delay);
		}
		length = check((int)recv(input.fd, message, sizeof(message), 0), "recv");
		if (queue)
			printf("%d\n", length);
	}
}

static void send_messages(char **args)
{
	int fd = open_inet(args[0], args[1], args[2], false);
	long left, gap = number(args[4]);

	for (left = number(args[3]); left > 0; left--) {
		check((int)send(fd, message, sizeof(message), 0), "send");
		if (gap)
			usleep(gap);
	}
}

int main(int argc, char **argv)
{
	prctl(PR_SET_TIMERSLACK, 1);
	alarm(PATIENCE_SECONDS);
	if (argc >= 5 && !strcmp(argv[1], "read"))
		read_messages(argv + 2);
	else if (argc >= 6 && !strcmp(argv[1], "send"))
		send_messages(argv + 2);
	else
		errx(2, "usage: see the head of lab-socket.c");
	return 0;
}
