// SPDX-License-Identifier: GPL-2.0
/* The packet sockets that listen to a port, through sock_diag. */
#include <errno.h>

#include "source/ledger/parts.h"
#include "sys/link.h"

#include <linux/packet_diag.h>
#include <linux/sock_diag.h>

#define MAX_SOCKETS (QC_MAX_LOSSES / 4)

struct listing {
	struct qc_ledger found;
	struct qc_mapped_rings *rings;
	const struct qc_members *members;
	u64 netns;
};

struct socket_reply {
	struct qc_loss loss;
	unsigned int ifindex; /* 0 is every port */
	bool has_ring;
};

static int parse_attribute(const struct nlattr *attr, void *data)
{
	const u32 *words = mnl_attr_get_payload(attr);
	struct socket_reply *reply = data;

	switch (mnl_attr_get_type(attr)) {
	case PACKET_DIAG_MEMINFO:
		if (mnl_attr_get_payload_len(attr) > SK_MEMINFO_DROPS * sizeof(u32))
			reply->loss.n = qc_value(words[SK_MEMINFO_DROPS]);
		break;
	case PACKET_DIAG_FANOUT:
		/* The group's mode is in the upper half. */
		reply->loss.fanout = qc_value(mnl_attr_get_u32(attr) & 0xffff);
		break;
	case PACKET_DIAG_RX_RING:
		reply->has_ring = true;
		break;
	case PACKET_DIAG_INFO:
		reply->ifindex = ((const struct packet_diag_info *)words)->pdi_index;
		break;
	}
	return MNL_CB_OK;
}

/* @member is NULL for a socket that listens to every interface. */
static void place_on(struct qc_loss *loss, const struct qc_member *member,
		     const struct listing *listing)
{
	const struct qc_members *members = listing->members;

	loss->machine_wide = !member || member->role >= QC_SHARED;
	loss->tap &= member ? qc_member_gets_all(members, member) : listing->netns == members->home;
	if (member)
		QC_TEXT_SET(loss->port, qc_member_label(members, member));
}

static int parse_socket(const struct nlmsghdr *header, void *data)
{
	const struct packet_diag_msg *socket = mnl_nlmsg_get_payload(header);
	struct socket_reply reply = { .loss.place = QC_AT_PACKET_SOCKET };
	struct qc_loss *loss = &reply.loss;
	struct listing *listing = data;
	const struct qc_member *member;

	mnl_attr_parse(header, sizeof(*socket), parse_attribute, &reply);
	member = qc_members_find(listing->members, listing->netns, reply.ifindex);
	/* Protocol 0 is for sending only. */
	if (!socket->pdiag_num || (reply.ifindex && !member))
		return MNL_CB_OK;
	if (listing->found.count == MAX_SOCKETS) {
		errno = E2BIG;
		return MNL_CB_ERROR;
	}
	loss->inode = socket->pdiag_ino;
	loss->tap = socket->pdiag_num == ETH_P_ALL;
	loss->wraps32 = !reply.has_ring;
	snprintf(loss->name, sizeof(loss->name), loss->tap ? "all protocols" : "protocol 0x%04x",
		 socket->pdiag_num);
	place_on(loss, member, listing);
	/* A full ring is not among the drops that sock_diag reports. */
	if ((reply.has_ring && qc_mapped_rings_read(listing->rings, loss)) ||
	    !qc_ledger_insert(&listing->found, loss))
		return MNL_CB_ERROR;
	return MNL_CB_OK;
}

static int list_sockets(struct listing *listing)
{
	union qc_rtnl_request request;
	struct packet_diag_req *what = qc_rtnl_begin(&request, SOCK_DIAG_BY_FAMILY, NLM_F_DUMP,
						     sizeof(*what));

	what->sdiag_family = AF_PACKET;
	what->pdiag_show = PACKET_SHOW_INFO | PACKET_SHOW_RING_CFG | PACKET_SHOW_FANOUT |
			   PACKET_SHOW_MEMINFO;
	return qc_netlink_talk(NETLINK_SOCK_DIAG, &request, parse_socket, listing);
}

static const char *why_unlisted(void)
{
	if (errno == ENOENT)
		return "the kernel lacks the module af_packet_diag";
	if (errno == E2BIG)
		return qc_intern("there are more than %d packet sockets", MAX_SOCKETS);
	return qc_intern("cannot list packet sockets: %m");
}

/* Their last drops are known only if we overheard the owner ask for them. */
static int add_closed(struct qc_packet_sockets *sockets, const struct qc_ledger *open,
		      struct qc_ledger *ledger)
{
	struct qc_loss *loss;

	qc_for_each_loss(loss, &sockets->known) {
		if (qc_ledger_find(open, loss))
			continue;
		loss->at_least = true;
		loss->closed = true;
		loss->tap = false;
		qc_mapped_rings_finish(&sockets->rings, loss);
		if (loss->n.n && !qc_ledger_insert(ledger, loss))
			return -1;
	}
	return 0;
}

int qc_packet_sockets_read(struct qc_packet_sockets *sockets, struct qc_ledger *ledger,
			   const struct qc_members *members, u64 netns)
{
	struct listing listing = { .rings = &sockets->rings, .members = members, .netns = netns };
	int ret;

	if (list_sockets(&listing)) {
		ledger->unseen[QC_AT_PACKET_SOCKET] = why_unlisted();
		qc_ledger_free(&listing.found);
		return 0;
	}
	qc_find_owners(&listing.found, &sockets->known);
	ret = add_closed(sockets, &listing.found, ledger);
	qc_ledger_free(&sockets->known);
	sockets->known = listing.found;
	return ret ?: qc_ledger_append(ledger, &sockets->known);
}

void qc_packet_sockets_free(struct qc_packet_sockets *sockets)
{
	qc_ledger_free(&sockets->known);
	qc_mapped_rings_free(&sockets->rings);
}
