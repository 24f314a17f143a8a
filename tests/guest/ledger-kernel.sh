# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Drops inside the kernel, planted together at random, are each found once and add up.
# lab:
# drivers: ixgbe virtio_net
# kernels: one
. guest/ledger-lib.sh
. guest/mix-lib.sh

# offer SEED N KIND...: leaves the ledger of that for expect_json.
offer() {
	seed=$1 count=$2
	shift 2
	lab-mix "$seed" "$count" "$(cat $net/address)" "$tmp/mix.pcap" "$@" >"$tmp/planted"
	start_top
	mark
	traffic --pcap "$tmp/mix.pcap"
	wait_for has_risen packets "$count"
	stop_top
}

# Ends the UDP socket.
kept() {
	kill "$reader"
	wait_for grep -q kept "$tmp/lab-reader"
	value "$tmp/lab-reader" kept
}

planted() {
	value "$tmp/planted" "$1"
}

no_ports() {
	awk '$1 == "Udp:" { n = $3 } END { print n }' /proc/net/snmp
}

set_queues 1
undo "ip address flush dev eth2; ip neighbour flush dev eth2 nud permanent"
undo "nft flush ruleset; tc qdisc del dev eth2 clsact"
set_file /proc/sys/net/ipv4/conf/eth2/rp_filter 1
sh -ec "$(mix_rules eth2)"
start_ready lab-reader listen
start_ready lab-reader udp
reader=$pid

start_ready lab-verdicts native full
verdicts=$pid
wait_for_link
# shellcheck disable=SC2086 # the kinds are words
offer 14 3001 $stack_kinds $xdp_kinds
kept=$(kept)
uncounted=0
mix_expected "$tmp/planted" "$kept" full >"$tmp/expected"
if [ "$driver" = ixgbe ]; then
	expect_json "XDP_DROP, which it does not count" \
		'[.lines[] | select(.name == "XDP_DROP") | .count]' '[null]'
	uncounted=$(planted xdp-drop)
	sed -i /XDP_DROP/d "$tmp/expected"
fi
expect "native XDP: the lines" "$(mix_found <"$tmp/out")" "$(cat "$tmp/expected")"
expect_json "native XDP: the sum, and unexplained" '[.lost + .refused + .harmless, .unexplained]' \
	"[$((3001 - kept - 64 - uncounted)),0]"
kill "$verdicts"
wait "$verdicts" 2>/dev/null || :

# Generic XDP turns the NIC's merging off, and the kernel leaves it so.
! ethtool -k eth2 | grep -q '^rx-gro-hw: on' || undo "ethtool -K eth2 rx-gro-hw on"
start_ready lab-verdicts generic empty
verdicts=$pid
wait_for_link
# shellcheck disable=SC2086 # the kinds are words
offer 15 500 $xdp_kinds closed
expect "generic XDP: the lines" "$(mix_found <"$tmp/out")" "$(mix_expected "$tmp/planted" 0 empty)"
kill "$verdicts"
wait "$verdicts" 2>/dev/null || :

# A rule that comes before conntrack drops packets that it has not seen, as a full table does.
nft 'add chain ip mix raw { type filter hook prerouting priority raw; }
	add rule ip mix raw udp dport 101 drop
	add rule ip mix in ct state invalid counter'
set_file /proc/sys/net/netfilter/nf_conntrack_max 1
if [ ! -e /proc/net/stat/nf_conntrack ]; then
	offer 16 100 nft
	expect "modules loaded to ask conntrack" "$(grep -c ^nf_conntrack_netlink /proc/modules)" 0
	expect_json "without conntrack's count" \
		'[.lines[] | select(.name == "NETFILTER_DROP") | .kind]' '["unexplained"]'
	modprobe nf_conntrack_netlink
	undo "rmmod nf_conntrack_netlink"
fi
before=$(no_ports)
offer 16 600 closed nft
passed=$(($(no_ports) - before))
expect_between "conntrack: planted" $(($(planted closed) - passed)) 100 any
expect_json "conntrack, and the rule" \
	'[.lines[] | select(.name == "NETFILTER_DROP") | [.kind, .count]] | sort' \
	"[[\"lost\",$(($(planted closed) - passed))],[\"refused\",$(planted nft)]]"
[ ! -e /proc/net/stat/nf_conntrack ] ||
	expect "modules loaded to ask conntrack" "$(grep -c ^nf_conntrack_netlink /proc/modules)" 0
nft flush ruleset

# The limit is looked at only once a CPU has taken a megabyte.
set_file /proc/sys/net/ipv4/udp_mem "1 1 1"
start_ready lab-reader udp 50000000
reader=$pid
offer 17 3000 udp
lost=$((3000 - $(kept)))
expect_between "UDP's memory: planted" $lost 100 any
expect_ledger "UDP's memory" $lost "udp_socket:lost:$lost udp_socket:part:$lost"
expect_json "UDP's memory: its line" '[.lines[] | select(.name == "MemErrors") | .count]' "[$lost]"

# A container's VLAN, on a bond that has another port.
ip link add spare0 type dummy
ip link add bond7 type bond mode balance-xor
undo "ip link del spare0; ip link del bond7; ip link set eth2 up"
ip link set eth2 down
ip -batch - <<-END
	link set eth2 master bond7
	link set spare0 master bond7
	link set bond7 up
END
wait_for_link
undo "ip netns del box"
ip netns add box
ip link add link bond7 name vlan5 netns box type vlan id 5
ip -n box -batch - <<-END
	address add 198.19.7.7/15 dev vlan5
	link set vlan5 up
END
start_top
mark
traffic --count 400 --vlan 5 --dst-ip 198.19.7.7
wait_for has_risen packets 400
stop_top
expect_json "above a bond" '[.refused, (.lines[] | select(.count > 0) | .port, .name)]' \
	'[400,"vlan5","NO_SOCKET"]'
