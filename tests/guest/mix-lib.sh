# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A host that drops each kind of lab-mix's frames in its own way, and the ledger that
# must follow. The tests on the host's veth use it too.

# shellcheck disable=SC2034 # for the tests
{
	stack_kinds='otherhost protocol udp checksum rp-filter no-route syn nft tc closed'
	xdp_kinds='xdp-drop xdp-abort xdp-redirect xdp-socket'
}

# mix_rules INTERFACE: prints the commands. Not every kernel has tc's action "drop".
mix_rules() {
	cat <<-END
		ip address add 198.19.7.7/24 dev $1
		ip neighbour add 198.19.7.8 lladdr 02:00:00:00:00:09 dev $1
		echo 1 >/proc/sys/net/ipv4/conf/$1/rp_filter
		nft 'add table ip mix
			add chain ip mix in { type filter hook input priority 0; }
			add rule ip mix in udp dport 101 drop'
		tc qdisc add dev $1 clsact
		tc filter add dev $1 ingress u32 match ip dport 102 0xffff action drop 2>/dev/null ||
			tc filter add dev $1 ingress bpf da bytecode '4,40 0 0 36,21 0 1 102,6 0 0 2,6 0 0 0'
	END
}

# mix_expected FILE KEPT full|empty: from lab-mix's counts, and what the UDP socket kept.
mix_expected() {
	awk -v kept="$2" -v socket="$3" '
	function line(text, count) { if (count > 0) print text, count }
	{ n[$1] = $2 }
	END {
		line("harmless stack rx_otherhost_dropped", n["otherhost"])
		line("harmless stack UNHANDLED_PROTO", n["protocol"])
		line("harmless xdp XDP_DROP", n["xdp-drop"])
		line("lost udp_socket RcvbufErrors", n["udp"] - kept)
		line("lost stack UDP_CSUM", n["checksum"])
		line("lost stack TcpExtListenDrops", n["syn"])
		line("lost xdp XDP_ABORTED", n["xdp-abort"])
		line("lost xdp XDP_REDIRECT", n["xdp-redirect"])
		if (socket == "full")
			line("lost xdp_socket rx_ring_full", n["xdp-socket"] - 64)
		else
			line("lost xdp_socket fill_ring_empty", n["xdp-socket"])
		line("refused stack IP_RPFILTER", n["rp-filter"])
		line("refused stack IP_INADDRERRORS", n["no-route"])
		line("refused stack NETFILTER_DROP", n["nft"])
		line("refused stack TC_INGRESS", n["tc"])
		line("refused stack NO_SOCKET", n["closed"])
	}' "$1" | sort
}

# The same, of a ledger on standard input. Drivers have their own names for XDP_DROP.
mix_found() {
	jq -r '.lines[] | select(.count > 0 and .kind != "part") |
		"\(.kind) \(.place) \(.name | sub(".*xdp_drops"; "XDP_DROP")) \(.count)"' | sort
}
