// SPDX-License-Identifier: GPL-2.0
/*
 * lab-mix SEED N MAC INTERFACE|./FILE KIND...: N frames for MAC, each of a kind that is
 * drawn at random, sent or written as a capture file. Prints how many each kind had.
 * tests/guest/mix-lib.sh sets a host up to drop them.
 */
#include <arpa/inet.h>
#include <err.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/ether.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <pcap/pcap.h>
#include <stdlib.h>
#include <string.h>

#define HOST "198.19.7.7"
#define PEER "198.19.7.8"

static struct kind {
	const char *name;
	unsigned int port;
	const char *from;
	const char *to;
	size_t payload;
	unsigned long count;
} kinds[] = {
	{ "otherhost", .port = 9 },
	{ "protocol", .port = 9 },
	{ "long-protocol", .port = 9, .payload = 200 },
	{ "udp", .port = 9 },
	{ "checksum", .port = 9 },
	{ "long-checksum", .port = 9, .payload = 200 },
	{ "rp-filter", .port = 9, .from = "192.0.2.1" },
	{ "no-route", .port = 9, .to = "192.0.2.2" },
	{ "syn", .port = 80 },
	{ "nft", .port = 101 },
	{ "tc", .port = 102 },
	{ "closed", .port = 103 },
	{ "xdp-drop", .port = 110 },
	{ "xdp-abort", .port = 111 },
	{ "xdp-redirect", .port = 112 },
	{ "xdp-socket", .port = 113 },
};

#define NR_KINDS (sizeof(kinds) / sizeof(*kinds))

struct frame {
	unsigned char pad[2];
	struct ether_header ethernet;
	struct iphdr ip;
	union {
		struct udphdr udp;
		struct tcphdr tcp;
		unsigned char bytes[256];
	};
};

static uint16_t checksum(const void *data, size_t length, uint32_t sum)
{
	const unsigned char *bytes = data;
	size_t i;

	for (i = 0; i < length; i += 2)
		sum += bytes[i] << 8 | bytes[i + 1];
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return htons(~sum);
}

static uint16_t transport_checksum(const struct frame *frame, size_t length)
{
	uint16_t addresses = ~ntohs(checksum(&frame->ip.saddr, 8, frame->ip.protocol + length));

	return checksum(frame->bytes, length, addresses) ?: 0xffff;
}

static size_t put_transport(struct frame *frame, const struct kind *kind)
{
	size_t length = sizeof(struct tcphdr) + 6 + kind->payload;

	frame->udp.source = htons(1024 + kind->count % 60000);
	frame->udp.dest = htons(kind->port);
	if (frame->ip.protocol == IPPROTO_TCP) {
		frame->tcp.doff = 5;
		frame->tcp.syn = 1;
		frame->tcp.check = transport_checksum(frame, length);
		return length;
	}
	frame->udp.len = htons(length);
	frame->udp.check = transport_checksum(frame, length);
	/* The sum changes, and cannot become the one that means "none". */
	frame->bytes[sizeof(struct udphdr)] = !!strstr(kind->name, "checksum");
	return length;
}

static size_t build(struct frame *frame, const struct kind *kind, const struct ether_addr *mac)
{
	size_t length;

	*frame = (struct frame){
		.ethernet.ether_shost = { 2, [5] = 9 },
		.ethernet.ether_type = htons(strstr(kind->name, "protocol") ? 0x88b5 : ETH_P_IP),
		.ip.version = 4,
		.ip.ihl = 5,
		.ip.ttl = 64,
		.ip.protocol = strcmp(kind->name, "syn") ? IPPROTO_UDP : IPPROTO_TCP,
		.ip.saddr = inet_addr(kind->from ?: PEER),
		.ip.daddr = inet_addr(kind->to ?: HOST),
	};
	memcpy(frame->ethernet.ether_dhost, mac, ETH_ALEN);
	if (!strcmp(kind->name, "otherhost"))
		frame->ethernet.ether_dhost[3] ^= 0x55;
	length = sizeof(frame->ip) + put_transport(frame, kind);
	frame->ip.tot_len = htons(length);
	frame->ip.check = checksum(&frame->ip, sizeof(frame->ip), 0);
	return ETH_HLEN + length;
}

static struct kind *find(const char *name)
{
	size_t i;

	for (i = 0; i < NR_KINDS; i++)
		if (!strcmp(kinds[i].name, name))
			return &kinds[i];
	errx(2, "there is no kind '%s'", name);
}

static int open_port(const char *name)
{
	struct sockaddr_ll port = { .sll_family = AF_PACKET,
				    .sll_ifindex = (int)if_nametoindex(name) };
	int fd = socket(AF_PACKET, SOCK_RAW, 0);

	if (!port.sll_ifindex || bind(fd, (struct sockaddr *)&port, sizeof(port)))
		err(1, "%s", name);
	return fd;
}

int main(int argc, char **argv)
{
	const struct ether_addr *mac = argc > 5 ? ether_aton(argv[3]) : NULL;
	pcap_dumper_t *file = NULL;
	unsigned int seed;
	long count;
	int fd = -1;

	if (!mac)
		errx(2, "usage: lab-mix SEED N MAC INTERFACE|./FILE KIND...");
	seed = strtoul(argv[1], NULL, 10);
	if (!strchr(argv[4], '/'))
		fd = open_port(argv[4]);
	else
		file = pcap_dump_open(pcap_open_dead(DLT_EN10MB, 65535), argv[4]);
	if (fd < 0 && !file)
		err(1, "%s", argv[4]);
	for (count = strtol(argv[2], NULL, 10); count > 0; count--) {
		struct kind *kind = find(argv[5 + rand_r(&seed) % (argc - 5)]);
		struct frame frame;
		size_t length = build(&frame, kind, mac);
		struct pcap_pkthdr header = { .caplen = length, .len = length };

		kind->count++;
		if (file)
			pcap_dump((u_char *)file, &header, (u_char *)&frame.ethernet);
		else if (send(fd, &frame.ethernet, length, 0) < 0)
			err(1, "send");
	}
	if (file)
		pcap_dump_close(file);
	for (size_t i = 0; i < NR_KINDS; i++)
		printf("%s %lu\n", kinds[i].name, kinds[i].count);
	return 0;
}
