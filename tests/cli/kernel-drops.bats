# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# bats file_tags=slow
# Drops inside this machine's kernel, planted on a veth in network namespaces.
# shellcheck disable=SC2154,SC2034 # variables are shared with the helpers
load common
load live
load namespaces
# shellcheck source=tests/guest/mix-lib.sh
. "$BATS_TEST_DIRNAME/../guest/mix-lib.sh"

mac=02:00:00:00:07:07

teardown() {
	stop_started
}

# The host under test is $inside. What it answers goes to another namespace.
make_host() {
	need_bpf
	new_namespace outside
	new_namespace inside
	add_port eth2 feed
	"${inside[@]}" ip link set eth2 address $mac
}

# drop_on INTERFACE [PREFIX...]: the rules and sockets, by default in the host.
drop_on() {
	local where=("${@:2}")

	((${#where[@]})) || where=("${inside[@]}")
	"${where[@]}" sh -ec "$(mix_rules "$1")"
	start listener "${where[@]}" lab-reader listen
	start reader "${where[@]}" lab-reader udp
	reader=$!
}

# offer PEER N KIND...: on one CPU, whose softirq has ended when the sender has.
offer() {
	"${outside[@]}" taskset -c 0 lab-mix "${seed:-1}" "$2" $mac "$1" "${@:3}"
}

kept() {
	kill "$reader"
	wait_until has_lines reader 2
	sed -n 's/^kept //p' reader
}

# mixed N full|empty KIND...: the ledger has each drop once, and adds up.
mixed() {
	local kept delivered=0

	watch_ledger eth2
	offer feed "$1" "${@:3}" >planted
	end_watch
	kept=$(kept)
	diff <(mix_expected planted "$kept" "$2") <(mix_found <<<"$output")
	[[ $2 != full ]] || delivered=64
	gives '[.lost + .refused + .harmless, .unexplained, .estimated]' \
		"[$(($1 - kept - delivered)),0,false]"
}

# shellcheck disable=SC2086 # the kinds are words
@test "ten kinds of drop at random are each found once, and add up to what was offered" {
	make_host
	seed=14
	drop_on eth2
	mixed 3001 none $stack_kinds
	gives '[.at_least, .refused_at_least]' '[false,false]'
}

# drop_untracked PREFIX...: before conntrack, a rule's drops look like a full table's.
drop_untracked() {
	"$@" nft 'add chain ip mix raw { type filter hook prerouting priority raw; }
		add rule ip mix raw udp dport 101 drop
		add rule ip mix in ct state invalid counter'
}

# rule_drops_are refused|unexplained PREFIX...
rule_drops_are() {
	without=("${@:2}")
	watch_ledger eth2
	offer feed 100 nft >planted
	end_watch
	gives '[.lines[] | select(.name == "NETFILTER_DROP") | .kind, .count]' "[\"$1\",100]"
	gives .at_least "$([ "$1" = refused ] && echo false || echo true)"
}

@test "conntrack's count takes no CAP_NET_ADMIN, and without the count no rule is blamed" {
	local unprivileged=(setpriv --bounding-set -net_admin)
	local no_file=(strace -D -o /dev/null -e trace=openat -e inject=openat:error=ENOENT
		-P /proc/thread-self/net/stat/nf_conntrack --quiet=all)

	make_host
	drop_on eth2
	drop_untracked "${inside[@]}"
	rule_drops_are refused "${no_file[@]}"
	rule_drops_are unexplained "${no_file[@]}" "${unprivileged[@]}"
	[ ! -e /proc/net/stat/nf_conntrack ] || rule_drops_are refused "${unprivileged[@]}"
}

# with_xdp MODE full|empty SEED
with_xdp() {
	make_host
	drop_on eth2
	start xdp "${inside[@]}" lab-verdicts "$1" "$2"
	seed=$3
	# shellcheck disable=SC2086 # the kinds are words
	mixed 4000 "$2" $stack_kinds $xdp_kinds
}

@test "so are native XDP's, with a full AF_XDP ring" {
	with_xdp native full 2
}

@test "so are generic XDP's, with an empty fill ring" {
	with_xdp generic empty 3
}

@test "a bad checksum that is found only as the datagram is read is lost once" {
	make_host
	drop_on eth2
	watch_ledger eth2
	offer feed 3 long-checksum
	[ "$(kept)" = 0 ]
	end_watch
	gives '[.lost, .refused, .harmless, .unexplained]' '[3,0,0,0]'
}

@test "and is not lost on another namespace's port of the same number" {
	make_host
	drop_on eth2
	new_namespace inside
	"${inside[@]}" ip link add eth2 index "$(nsenter --net="/proc/$reader/ns/net" ip -j link show eth2 |
		jq '.[0].ifindex')" up type veth peer index 99 name idle
	watch_ledger eth2
	offer feed 3 long-checksum
	[ "$(kept)" = 0 ]
	end_watch
	gives '[.lines[] | select(.count > 0)]' '[]'
}

# diagnose N KIND...: doctor's text in $output, and its exit status.
diagnose() {
	watch_doctor eth2
	offer feed "$@" >planted
	end_doctor
}

@test "doctor prints the refused beside the lost, and the command that shows the rule" {
	make_host
	drop_on eth2
	diagnose 3001 nft
	[[ $status == 1 && $output == *$'Lost packets: 0\nRefused packets: 3001\n'* ]]
	[[ $output == *"1. packets-refused on eth2"*"nft list ruleset"* ]]
	diagnose 500 tc
	[[ $output == *"tc -s filter show dev eth2 ingress"* ]]
	diagnose 500 rp-filter
	[[ $output == *"/rp_filter"* ]]
	diagnose 900 closed otherhost otherhost otherhost
	[[ $status == 0 && $output == *"Refused packets: $(sed -n 's/^closed //p' planted)"* ]]
}

@test "doctor names each loss in the stack and in XDP, and says what XDP_DROP took" {
	make_host
	drop_on eth2
	start xdp "${inside[@]}" lab-verdicts native empty
	diagnose 600 syn checksum xdp-drop xdp-abort xdp-socket
	[ "$(grep -oP '^\d\. \K[a-z-]+' <<<"$output" | sort | xargs)" = \
		"listen-full socket-full stack-loss xdp-failed" ]
	[[ $output == *"Taken by XDP_DROP: $(sed -n 's/^xdp-drop //p' planted)"* ]]
}

@test "a sensor whose stack drops every frame as another host's has no finding" {
	make_host
	diagnose 3000 otherhost
	[[ $status == 0 && $output == *$'Lost packets: 0\n'*"Nothing found."* ]]
}

@test "without BPF, doctor has the SNMP counters, says at least, and exits as before" {
	make_host
	drop_on eth2
	without=(lab-no-bpf)
	diagnose 3000 otherhost
	[[ $status == 0 && $output == *"Lost packets: at least 0"* && $output != *"Nothing found"* ]]
	[[ $output == *"Losses at the stack of eth2 are not known"*root* ]]

	watch_ledger eth2
	offer feed 1000 checksum rp-filter no-route syn closed nft >planted
	end_watch
	gives '[.lost, .refused, .at_least, .refused_at_least]' "$(awk '{ n[$1] = $2 } END {
		printf "[%d,%d,true,true]", n["checksum"] + n["syn"],
			n["rp-filter"] + n["no-route"] + n["closed"] }' planted)"
}

# shellcheck disable=SC2086 # the kinds are words
@test "another port's drops are not in this port's totals, with BPF or without" {
	make_host
	add_port eth3 feed3
	"${inside[@]}" ip link set eth3 address $mac
	drop_on eth3
	for prefix in env lab-no-bpf; do
		without=("$prefix")
		watch_ledger eth2
		offer feed3 2000 $stack_kinds >planted
		end_watch
		gives '[.lost, .refused, .harmless]' '[0,0,0]'
	done
}

@test "nor are those that come between two parts of a reading" {
	make_host
	add_port eth3 feed3
	"${inside[@]}" ip link set eth3 address $mac
	drop_on eth3
	# Each reading stalls after TCP's counters, and before it lists the interfaces.
	without=(strace -D -o /dev/null -e trace=openat -e inject=openat:delay_enter=400ms
		-P /proc/thread-self/net/snmp6 --quiet=all)
	watch_ledger eth2
	sleep 0.15
	offer feed3 1000 syn >planted
	wait_until has_lines steps $(($(wc -l <steps) + 2))
	end_watch
	gives '[.lost, (.lines[] | select(.name == "TcpExtListenDrops").count)]' '[0,1000]'
}

make_macvlan() {
	make_host
	new_namespace container
	"${inside[@]}" ip link set eth2 address 02:00:00:00:00:02
	"${inside[@]}" ip link add mv0 link eth2 address $mac type macvlan
	"${inside[@]}" ip link set mv0 netns "$holder"
	"${container[@]}" ip link set mv0 up
	drop_on mv0 "${container[@]}"
}

@test "in a container that cannot be entered, no drop gets a kind that takes its counters" {
	make_macvlan
	drop_untracked "${container[@]}"
	rule_drops_are refused env
	rule_drops_are unexplained setpriv --bounding-set -sys_admin
}

@test "a drop in a container's macvlan is the port's, and its socket is named" {
	make_macvlan
	# shellcheck disable=SC2086 # the kinds are words
	mixed 2000 none $stack_kinds
	gives '[.lines[] | select(.name == "NO_SOCKET") | .port]' '["mv0"]'
	gives '[.lines[] | select(.kind == "part") | .pid]' "[$reader]"
}

make_bridge() {
	add_port eth3 feed3
	"${inside[@]}" ip -batch - <<-END
		link set eth2 address 02:00:00:00:00:02
		link add br0 address ${1:-$mac} type bridge mcast_snooping 0
		link set eth2 master br0
		link set eth3 master br0
		link set br0 up
	END
}

# on_bridge INTERFACE: 300 are refused from eth2, and 500 from eth3.
on_bridge() {
	watch_ledger "$1"
	offer feed 300 nft closed >planted
	offer feed3 500 nft closed >planted
	end_watch
}

@test "a drop on a bridge belongs to the port that it came in on, and all to the bridge" {
	make_host
	make_bridge
	drop_on br0
	on_bridge eth2
	gives .refused 300
	on_bridge br0
	gives .refused 800

	"${outside[@]}" ethtool -K feed3 tso off
	"${inside[@]}" ethtool -K eth3 gro on
	on_bridge eth3
	gives .refused 500
	on_bridge eth2
	gives .refused 300
}

@test "doctor on a bridge counts what its ports have in common once" {
	make_host
	make_bridge
	drop_on br0
	watch_doctor --json br0
	offer feed 300 nft syn >planted
	offer feed3 500 nft syn >>planted
	end_doctor
	gives '[.lost_packets, .refused_packets, .at_least]' \
		"$(awk '{ n[$1] += $2 } END { printf "[%d,%d,false]", n["syn"], n["nft"] }' planted)"
}

@test "UDP's losses in a container behind a bridge are found" {
	make_host
	make_bridge 02:00:00:00:00:03
	new_namespace container
	"${inside[@]}" ip link add host0 master br0 up type veth peer eth0 address $mac netns "$holder"
	"${container[@]}" ip link set eth0 up
	drop_on eth0 "${container[@]}"
	wait_until sh -c "${inside[*]} bridge link show dev host0 | grep -q forwarding"
	watch_ledger eth2
	offer feed 1000 udp >planted
	end_watch
	gives .lost $((1000 - $(kept)))
}

# A container at 198.19.7.7, behind a veth of the host's that is in no bridge.
route_to_container() {
	new_namespace container
	"${inside[@]}" sh -ec "sysctl -qw net.ipv4.ip_forward=1
		ip link add host0 up type veth peer eth0 address $mac netns $holder
		ip route add 198.19.7.8 dev eth2
		ip route add 198.19.7.7 dev host0
		ip neighbour add 198.19.7.7 lladdr $mac dev host0"
	"${container[@]}" ip link set eth0 up
	drop_on eth0 "${container[@]}"
	wait_until sh -c "${inside[*]} ip link show host0 | grep -q 'state UP'"
}

@test "so are those in a container that the host routes to" {
	make_host
	route_to_container
	watch_ledger eth2
	offer feed 1000 udp >planted
	end_watch
	gives '[.lost, (.lines[] | select(.kind == "part") | .pid)]' "[$((1000 - $(kept))),$reader]"
}

@test "a frame that is too long for a bridge's other port is lost" {
	make_host
	make_bridge 02:00:00:00:00:03
	"${inside[@]}" ip link set eth3 mtu 100
	"${inside[@]}" bridge fdb add $mac dev eth3 master static
	watch_ledger eth2
	offer feed 50 long-protocol >planted
	end_watch
	gives '[.lost, .harmless]' '[50,0]'
}

@test "interfaces that come and go do not end a diagnosis" {
	make_host
	for i in {1..200}; do
		echo "link add many$i type veth peer more$i"
	done | "${inside[@]}" ip -batch -
	start churn "${inside[@]}" sh -c 'echo; while ip link add x0 type veth peer y0 &&
		ip link del x0; do :; done'
	run -0 "${inside[@]}" qcycles top --json --interval 0.01 -n 50 eth2
	gives '.ledger.lost' "$(yes 0 | head -n 50)"
}

@test "a recording keeps the kernel's drops, and export and report show them" {
	make_host
	drop_on eth2
	start csv "${inside[@]}" qcycles export --csv --ledger --interval 0.05 eth2
	start log "${inside[@]}" sh -c 'echo; exec qcycles record -o recording --interval 0.05 eth2'
	wait_until has_lines recording 2
	offer feed 700 nft >planted
	kill $!
	wait $!
	# shellcheck disable=SC2016 # for awk
	wait_until awk -F, '$7 == "refused" { n += $9 } END { exit n != 700 }' csv
	run -1 qcycles doctor --json recording
	gives '[.lost_packets, .refused_packets, .findings[].id]' '[0,700,"packets-refused"]'
	qcycles report -o report.html recording
	grep -q '<td>refused<td class="kept">stack: NETFILTER_DROP<td class="number">700' report.html
}
