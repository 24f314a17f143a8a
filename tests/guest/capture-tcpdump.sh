# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On capmod, a capture has tcpdump's packets, in each flow's order. AF_PACKET's part is in
# tests/cli/capture-tcpdump.bats, but for the queues, which veth may not record.
# lab:
# drivers: ixgbe
# kernels: one
. guest/capture-lib.sh
set_feature gro off
public=$(mktemp -d)
chmod 777 "$public"
undo "rm -r $public"

# pair NAME TCPDUMP'S OURS: the arguments of each.
# shellcheck disable=SC2086 # they are split
pair() {
	start tcpdump -Z root -pUB 8192 -w "$public/$1.pcap" $2 2>"$tmp/$1.peer"
	start qcycles capture --json -w "$public/$1.pcapng" $3 >"$tmp/$1.json" 2>"$tmp/$1.log"
	echo "$pid" >"$tmp/$1.pid"
	wait_for grep -qs listening "$tmp/$1.peer"
	wait_for grep -qs '^qcycles: ' "$tmp/$1.log"
	expect_match "$1" "$(cat "$tmp/$1.log")" 'capturing on .*: capmod path'
}

# A line for each packet, with its link header and bytes. The dot tells a flow from two MACs.
by_flow() {
	tcpdump -tnnexr "$1" 2>/dev/null | awk '
		/^\t/ { printf "%s", $0; next }
		{ flow = match($0, /[0-9]+[.][0-9.]+ > [0-9.]+:/) ? substr($0, RSTART, RLENGTH) : "" }
		{ printf "\n%s|%06d|%s", flow, ++seen[flow], $0 }' | sort | md5sum
}

has_packets() {
	[ "$(packets "$1")" -ge "$2" ] 2>/dev/null
}

# agree NAME FILTER EXPECTED: of its summary.
agree() {
	capturer=$(cat "$tmp/$1.pid")
	cp "$tmp/$1.log" "$tmp/err"
	end
	cp "$tmp/$1.json" "$tmp/out"
	expect_json "$1: counts" "$2" "$3"
	wait_for has_packets "$public/$1.pcap" "$(jq .written "$tmp/out")"
	expect "$1: packets" "$(by_flow "$public/$1.pcapng")" "$(by_flow "$public/$1.pcap")"
}

# libpcap loses its first block to the filters "inbound" and "outbound", so tcpdump gets -Q.
pair all '-nni eth2 -s0' '-nni eth2 -s0 -B 4096 -Z nobody'
pair tagged '-i eth2 vlan 7' '-i eth2 vlan 7'
pair inbound '-i eth2 -Q in' '-i eth2 inbound'
pair outbound '-i eth2 -Q out' '-i eth2 outbound'
begin -w "$tmp/q.pcap" --path af_packet --per-queue -s 200 -B 32768 -Q in udp
by_queue=$capturer
mv "$tmp/out" "$tmp/q.json"
lab-send 5
lab-send 3 eth2 7
offer --count 10 --vlan 7 --flows 2
offer --count 64 --flows 16 --queue 2

counts='[.received, .sent, .written, .filtered, .lost]'
agree tagged "$counts" '[74,8,13,69,0]'
agree inbound "$counts" '[74,8,74,8,0]'
agree outbound "$counts" '[74,8,8,74,0]'
agree all "$counts" '[74,8,82,0,0]'
expect "-Z: the file's owner" "$(stat -c %u "$public/all.pcapng")" 65534
capmod_is_unloaded || fail "-Z: capmod stayed"

capturer=$by_queue
end
expect "AF_PACKET's queues are capmod's" "$(jq -c '.ports[0].queues' "$tmp/q.json")" \
	"$(jq -c '.ports[0].queues' "$tmp/all.json")"
expect_between "its file of queue 2" "$(packets "$tmp/q-eth2-q2.pcap")" 64 74
expect "promiscuous" "$(promiscuity)" 0

# The conversation stays on one CPU, so that both see it in one order.
ip netns add client
undo "ip netns delete client"
ip link add near type veth peer name far netns client
ip address add 10.9.0.1/24 dev near
ip -netns client address add 10.9.0.2/24 dev far
ip -netns client link set far up
ip link set near up
pair tcp '-i near tcp' '-i near tcp'
start_ready taskset 1 lab-socket read tcp 7000 20
ip netns exec client taskset 1 lab-socket send tcp 10.9.0.1 7000 20 1000
wait "$pid"

is_closed() {
	[ -z "$(awk '$2 ~ /:1B58$/ && $4 != "06"' /proc/net/tcp6)" ] &&
		[ -z "$(ip netns exec client cat /proc/net/tcp | awk 'NR > 1 && $4 != "06"')" ]
}

wait_for is_closed
agree tcp '[.received > 2, .sent > 1]' '[true,true]'

run 0 capture -i eth2 -w "$file" --path driver --seconds 0.01 --force --json
expect_match "the driver path" "$(cat "$tmp/err")" 'cannot see the frames that the host sends'
expect_json "the driver path" '[.received, .sent]' '[0,null]'
