# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# A pulled cable, a blinded tcpdump, and a NIC's losses through a VLAN and a bond.
# lab:
# drivers: ixgbe
# kernels: one
. guest/capture-lib.sh

findings='[.findings[] | [.id, .port]]'

has_no_carrier() {
	[ "$(cat $net/carrier)" = 0 ]
}

begin -w "$file"
offer --count 10
undo "lab-traffic --link up >/dev/null; wait_for_link"
traffic --link down
wait_for has_no_carrier
end
expect_json "a pulled cable" '[.written, .lost, (.ports[0] | .link_down, .carrier_changes)]' \
	'[10,null,true,1]'
expect_match "in the file" "$(grep -ao 'not all losses [a-z: ]*' "$file" | tail -n 1)" 'link was down'
run 0 capture -i eth2 -w "$file" --seconds 0.01
expect_match "in the summary" "$(cat "$tmp/out")" 'eth2: the link was down'
expect "None was lost" "$(sed -n '/None was/p' "$tmp/out")" nothing
traffic --link up
wait_for_link

begin -w "$file" --path driver
start lab-reader packet >"$tmp/reader"
reader=$pid
wait_for grep -q "keeps the frames of eth2 from lab-reader (pid $reader)" "$tmp/err"
qcycles doctor --json --seconds 0.1 eth2 >"$tmp/doctor" || :
end
kill "$reader"
expect_json "capture names whom it blinds" '[.lost, .ports[0].blinded]' "[0,[\"lab-reader (pid $reader)\"]]"
expect "and so does doctor" "$(jq -c "$findings" "$tmp/doctor")" '[["tap-blinded","eth2"]]'

undo "ip link delete bond7; ip link delete spare; link_up"
ip link add spare type veth peer name peer
ip link add bond7 type bond mode balance-rr
ip link set eth2 down
ip link set eth2 master bond7
ip link set bond7 up
ip link add link bond7 name vlan5 up type vlan id 5
wait_for_link
run 0 top --json -n 1 --interval 0.01 vlan5
expect_json "a VLAN on a bond of one port" '[.interface, .source]' '["eth2","hooks"]'

ip link set peer up
ip link set spare master bond7
load_capmod handler=spin:20000
start qcycles record --source counters --interval 600 -o "$tmp/bond" bond7 >/dev/null 2>"$tmp/log"
wait_for grep -q recording "$tmp/log"
traffic --count 12000 --rate 2000000 --flows 1
lost=$(wire dropped_fifo)
expect_between "planted" "$lost" 100 any
stop
run 0 export --json --recording "$tmp/bond"
expect_json "a bond of two" '[.ledger.lines[] | select(.kind == "lost" and .count > 0) | .port, .place, .count]' \
	"[\"eth2\",\"nic_buffer\",$lost]"
run 1 doctor --json "$tmp/bond"
expect_json "its advice" '[.findings[0].port, (.findings | any(.fix | test("bond7")))]' '["eth2",false]'

rmmod capmod
run 0 capture --json -i bond7 -w "$file" --seconds 0.01
expect_json "a capture on it" '[.lost, (.not_measured.lost | test("stands on eth2 and spare"))]' '[null,true]'
