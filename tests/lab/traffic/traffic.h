/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LAB_TRAFFIC_H
#define LAB_TRAFFIC_H

#include <stdbool.h>

#include "../qemu/wire_abi.h"

#define EXIT_USAGE 2

struct options {
	struct wire_request request;
	const char *port;
	const char *pcap;
	enum wire_command link; /* or 0 */
	int tx_delay_us; /* or WIRE_NONE */
	bool send;
	bool stats;
	bool ready;
};

struct wire {
	char dir[64]; /* in sysfs */
	struct wire_mailbox *mailbox;
	uint32_t *doorbell;
	int irq_fd;
};

/* These all exit, with one line on stderr, if they fail. */

void parse_options(int argc, char **argv, struct options *options);

void wire_open(struct wire *wire, const char *port);
/* Takes the wire for one run, which ends at the latest with this process. */
void wire_claim(struct wire *wire);
/* "subject" starts the message if the wire refuses. */
void wire_command(struct wire *wire, enum wire_command command, const char *subject);

#endif
