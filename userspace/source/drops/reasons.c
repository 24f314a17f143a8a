// SPDX-License-Identifier: GPL-2.0
/* The reasons are those of Linux 5.18 to 7.3. One that is not here says nothing. */
#include <linux/if_packet.h>
#include <string.h>

#include "base/text.h"
#include "source/drops/reasons.h"

#define ANY QC_ANY_OF

/**
 * struct rule - the first that fits counts
 * @reasons: shell patterns, or NULL for any
 * @functions: the same
 * @ignored: as in struct qc_drop_meaning
 * @kind: the same
 * @holder: the same
 * @if_ours: the kind is that only of a packet for this host alone. Others are harmless
 */
struct rule {
	const char *const *reasons;
	const char *const *functions;
	bool ignored;
	enum qc_loss_kind kind;
	enum qc_holder holder;
	bool if_ours;
};

static const char *const reading[] = { "udp*_recvmsg", "*first_packet_length", "udp_read_skb",
				       NULL };

/* clang-format off */
static const struct rule rules[] = {
	{ ANY("SKB_CONSUMED", "SKB_NOT_DROPPED_YET", "QUEUE_PURGE", "SOCKET_CLOSE",
	      "PACKET_SOCK_ERROR", "TCP_LISTEN_OVERFLOW"), .ignored = true },
	{ ANY("SOCKET_RCVBUFF"), ANY("raw*"), .kind = QC_LOST },
	{ .functions = ANY("*packet_rcv*", "raw_rcv*", "rawv6_rcv*", "raw_v4_input",
			   "skb_release_data"), .ignored = true },

	{ ANY("CPU_BACKLOG"), .kind = QC_LOST, .holder = QC_IN_BACKLOG },
	{ ANY("SOCKET_RCVBUFF"), ANY("*udp*"), .kind = QC_LOST, .holder = QC_IN_RCVBUF_ERRORS },
	{ ANY("PROTO_MEM"), ANY("*udp*"), .kind = QC_LOST, .holder = QC_IN_MEM_ERRORS },
	{ ANY("MACVLAN_BROADCAST_BACKLOG"), .kind = QC_LOST, .holder = QC_IN_RX_DROPPED },
	/* Its time to live ran out. */
	{ ANY("IP_INHDR"), ANY("ip*_forward"), .kind = QC_REFUSED },
	/* There was no room. */
	{ ANY("SOCKET_RCVBUFF", "SOCKET_BACKLOG", "PROTO_MEM", "NOMEM", "PFMEMALLOC", "FULL_RING",
	      "*_BACKLOG", "TCP_ZEROWINDOW", "TCP_OFO_DROP", "TCP_OFO_QUEUE_PRUNE", "QDISC_*",
	      "FQ_*", "CAKE_*", "DUALPI2_*", "NEIGH_*", "DEV_READY", "RECURSION_LIMIT",
	      "SKB_RX_HEADROOM", "SKB_UCOPY_FAULT", "TUNNEL_TXINFO"), .kind = QC_LOST },
	/* It was damaged, or had a wrong length. */
	{ ANY("*_CSUM", "PKT_TOO_SMALL", "PKT_TOO_BIG", "IP_INHDR", "HDR_TRUNC", "DEV_HDR",
	      "SKB_GSO_SEG", "SKB_BAD_GSO", "FRAG_REASM_TIMEOUT", "FRAG_TOO_FAR",
	      "IPV6_BAD_EXTHDR", "IPV6_NDISC_BAD_*", "VXLAN_INVALID_HDR", "MAC_INVALID_SOURCE",
	      "IP_TUNNEL_ECN", "CAN*_INVALID_FRAME"), .kind = QC_LOST },

	/* A filter also sees frames for the hosts behind a bridge. */
	{ ANY("NETFILTER_DROP"), .kind = QC_REFUSED, .holder = QC_MAYBE_CONNTRACK },
	{ ANY("TC_*", "SECURITY_HOOK", "BPF_CGROUP_EGRESS", "SOCKET_FILTER", "TAP_*FILTER"),
	  .kind = QC_REFUSED },
	/* ping has had its copy of the reply. */
	{ ANY("NO_SOCKET"), ANY("icmp*", "ping_rcv"), .kind = QC_HARMLESS },
	{ ANY("NO_SOCKET", "IP_RPFILTER", "IP_INADDRERRORS", "IP_*NOROUTES", "IP_LOCAL*",
	      "IP_INVALID_*", "IPV6DISABLED", "IPV6_TOO_MANY_EXTHDRS", "XFRM_POLICY", "PSP_*",
	      "TCP_MD5*", "TCP_AO*", "TCP_AUTH_HDR", "TCP_MINTTL", "VXLAN_*", "LOCAL_MAC"),
	  .kind = QC_REFUSED, .if_ours = true },

	{ ANY("OTHERHOST"), .kind = QC_HARMLESS, .holder = QC_IN_OTHERHOST },
	{ ANY("UNHANDLED_PROTO"), .kind = QC_HARMLESS, .holder = QC_IN_RX_DROPPED },
	/* A raw socket that is full is passed over, as if there were none. */
	{ ANY("IP_NOPROTO"), .kind = QC_HARMLESS, .holder = QC_MAYBE_RAW },
	/* The rest of TCP's are duplicates, and segments that come after the end. */
	{ ANY("XDP", "TCP_*", "INVALID_PROTO", "DUP_FRAG", "IPV6_NDISC_*", "ARP_*",
	      "UNICAST_IN_L2_MULTICAST", "NO_TX_TARGET", "MAC_IEEE_MAC_CONTROL", "BRIDGE_*"),
	  .kind = QC_HARMLESS },
};

/* For a reason that says nothing. The last fits all. */
static const struct rule by_function[] = {
	{ .functions = ANY("*_purge*", "*_destruct*", "sk_stream_kill_queues", "tcp_disconnect"),
	  .ignored = true },
	/* UDP checks a long datagram only as it is read. */
	{ .functions = reading, .kind = QC_LOST },
	/* It is too long for the way on, or there is no memory for its fragments. */
	{ .functions = ANY("br_dev_queue_push_xmit", "br_nf_dev_queue_xmit", "*dev_forward_skb*",
			   "ip_defrag"), .kind = QC_LOST },
	{ .functions = ANY("macvlan_handle_frame", "macvlan_broadcast_enqueue"), .kind = QC_LOST,
	  .holder = QC_IN_RX_DROPPED },
	{ .functions = ANY("tcp_v[46]_rcv"), .kind = QC_HARMLESS, .holder = QC_MAYBE_LISTEN },
	/* Routing has reasons for all but a group not joined, and before 6.13 a martian. */
	{ .functions = ANY("*xdp*", "tcp_*", "icmp*", "ping_rcv", "arp_*", "igmp*", "ndisc_*",
			   "llc_rcv", "ip_rcv_finish*", "ip6_mc_input"), .kind = QC_HARMLESS },
	{ .functions = ANY("ip_error", "ip6_pkt_*", "dst_discard*", "*allowed_ingress"),
	  .kind = QC_REFUSED, .if_ours = true },
	{ .kind = QC_UNEXPLAINED, .if_ours = true },
};
/* clang-format on */

static const struct rule *find(const struct rule *rule, size_t count, const char *reason,
			       const char *function)
{
	for (; count--; rule++)
		if ((!rule->reasons || qc_name_matches(rule->reasons, reason)) &&
		    (!rule->functions || qc_name_matches(rule->functions, function)))
			return rule;
	return NULL;
}

bool qc_is_reading(const char *function)
{
	return qc_name_matches(reading, function);
}

static enum qc_place place_of(const struct rule *rule, const char *reason, const char *function)
{
	if (rule->holder == QC_IN_BACKLOG)
		return QC_AT_BACKLOG;
	if (rule->holder == QC_IN_RCVBUF_ERRORS || rule->holder == QC_IN_MEM_ERRORS)
		return QC_AT_UDP_SOCKET;
	return !strcmp(reason, "XDP") || strstr(function, "xdp") ? QC_AT_XDP : QC_AT_STACK;
}

struct qc_drop_meaning qc_drop_meaning(const char *reason, const char *function,
				       unsigned int pkt_type)
{
	const struct rule *known = find(rules, QC_ARRAY_SIZE(rules), reason, function);
	const struct rule *rule =
		known ?: find(by_function, QC_ARRAY_SIZE(by_function), reason, function);

	return (struct qc_drop_meaning){
		.ignored = rule->ignored,
		.vague = !known,
		.place = place_of(rule, reason, function),
		.kind = rule->if_ours && pkt_type != PACKET_HOST ? QC_HARMLESS : rule->kind,
		.holder = rule->holder,
	};
}
