// SPDX-License-Identifier: GPL-2.0
/* On the host: how many frames the wire would replay from a file, or why none. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "sys/pcap_file.h"

int main(int argc, char **argv)
{
	struct qc_pcap_file file = {};
	int fd;

	if (argc != 2) {
		fputs("usage: count-frames FILE\n", stderr);
		return 2;
	}
	fd = open(argv[1], O_RDONLY);
	if (fd < 0) {
		perror("it cannot be read");
		return 2;
	}
	if (qc_pcap_read(&file, fd)) {
		fprintf(stderr, "%s\n", file.error);
		return 2;
	}
	printf("%" PRIu64 "\n", file.frames);
	return 0;
}
