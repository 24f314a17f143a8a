// SPDX-License-Identifier: GPL-2.0
/*
 * The UDP sockets that lose packets. They are only parts of a line, since that
 * outlives a socket, and leaves out bad checksums and other ports' packets.
 */
#include <arpa/inet.h>
#include <stdlib.h>

#include "source/ledger/parts.h"
#include "sys/link.h"

#include <linux/inet_diag.h>
#include <linux/sock_diag.h>

#define MAX_SOCKETS (QC_MAX_LOSSES / 4)

static int parse_attribute(const struct nlattr *attr, void *data)
{
	const u32 *words = mnl_attr_get_payload(attr);

	if (mnl_attr_get_type(attr) == INET_DIAG_SKMEMINFO &&
	    mnl_attr_get_payload_len(attr) > SK_MEMINFO_DROPS * sizeof(u32))
		*(struct qc_value *)data = qc_value(words[SK_MEMINFO_DROPS]);
	return MNL_CB_OK;
}

static int parse_socket(const struct nlmsghdr *header, void *data)
{
	const struct inet_diag_msg *socket = mnl_nlmsg_get_payload(header);
	struct qc_ledger *found = data;
	char address[INET6_ADDRSTRLEN] = "";
	struct qc_loss loss = { .place = QC_AT_UDP_SOCKET,
				.kind = QC_PART,
				.inode = socket->idiag_inode,
				.machine_wide = true,
				.wraps32 = true };

	mnl_attr_parse(header, sizeof(*socket), parse_attribute, &loss.n);
	if (!loss.n.n || found->count == MAX_SOCKETS)
		return MNL_CB_OK;
	inet_ntop(socket->idiag_family, socket->id.idiag_src, address, sizeof(address));
	snprintf(loss.name, sizeof(loss.name),
		 socket->idiag_family == AF_INET6 ? "[%s]:%u" : "%s:%u", address,
		 ntohs(socket->id.idiag_sport));
	return qc_ledger_insert(found, &loss) ? MNL_CB_OK : MNL_CB_ERROR;
}

/* Without udp_diag or IPv6 this finds nothing, and the total still stands. */
static void list_sockets(struct qc_ledger *found, u8 family)
{
	union qc_rtnl_request request;
	struct inet_diag_req_v2 *what = qc_rtnl_begin(&request, SOCK_DIAG_BY_FAMILY, NLM_F_DUMP,
						      sizeof(*what));

	what->sdiag_family = family;
	what->sdiag_protocol = IPPROTO_UDP;
	what->idiag_states = ~0U;
	what->idiag_ext = 1 << (INET_DIAG_SKMEMINFO - 1);
	qc_netlink_talk(NETLINK_SOCK_DIAG, &request, parse_socket, found);
}

/* A server may have very many, so they are listed only when one has lost. */
static void refresh(struct qc_udp_sockets *sockets, u64 lost)
{
	struct qc_ledger found = {};

	if (sockets->listed && lost == sockets->lost)
		return;
	list_sockets(&found, AF_INET);
	list_sockets(&found, AF_INET6);
	qc_find_owners(&found, &sockets->known);
	qc_ledger_free(&sockets->known);
	sockets->known = found;
	sockets->lost = lost;
	sockets->listed = true;
}

int qc_udp_sockets_read(struct qc_udp_sockets *sockets, struct qc_ledger *ledger)
{
	refresh(sockets, qc_ledger_at(ledger, QC_AT_UDP_SOCKET, QC_LOST).n);
	return qc_ledger_append(ledger, &sockets->known);
}
