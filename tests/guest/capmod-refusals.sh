# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# A refused load logs one line with the cause and the fix, and changes nothing.
# lab:
# drivers: ixgbe
. guest/lib.sh

state() {
	ip -d link show eth2
	cat /proc/net/ptype
	core path
}

# refused REGEX PARAMETER...
refused() {
	regex=$1
	shift
	before=$(state)
	dmesg -c >/dev/null
	! insmod capmod.ko promisc=1 "$@" 2>/dev/null || fail "taken: $*"
	expect "$*: lines" "$(dmesg | grep -c capmod:)" 1
	expect_match "$*" "$(dmesg)" "capmod: .*$regex.*; "
	[ "$(state)" = "$before" ] || fail "$*: left a change"
	[ ! -e $debugfs/capmod ] || fail "$*: left its directory"
}

in_use() {
	refused "$1" dev=eth2 path=driver
	refused "$1" dev=eth2 exclusive=1
	load_capmod path=driver force=1
	load_capmod
	rmmod capmod
}

refused 'no interface given'
refused 'no interface "eth9"' dev=eth2,eth9
refused 'given twice' dev=eth2,eth2
refused 'unknown path "dpdk"' dev=eth2 path=dpdk
refused 'driver of lo is not patched' dev=eth2,lo path=driver
for handler in sum spin spin: spin:-1 spin:1000001; do
	refused "unknown handler \"$handler\"" dev=eth2 handler=$handler
done

add_address
in_use "the address $address"
ip address flush dev eth2

set_file /proc/sys/net/ipv6/conf/eth2/disable_ipv6 0
load_capmod path=driver # a link-local address is no obstacle
rmmod capmod
ip address add 2001:db8::7/64 dev eth2 nodad
in_use "the address 2001:db8::7"
echo 1 >/proc/sys/net/ipv6/conf/eth2/disable_ipv6

ip link add bridge7 type bridge
ip link set eth2 master bridge7
in_use "the upper device bridge7"
refused "already has an rx_handler" dev=lo,eth2 exclusive=1 force=1
ip link delete bridge7

ip netns add container
undo "ip netns delete container"
for kind in "vlan id 7" macvlan ipvlan; do
	# shellcheck disable=SC2086 # the kind's own words
	ip link add link eth2 name upper7 netns container type $kind
	in_use "the upper device upper7 in another network namespace"
	ip -netns container link delete upper7
done

tc qdisc add dev eth2 clsact
undo "tc qdisc delete dev eth2 clsact 2>/dev/null"
load_capmod path=driver # it has no filter yet
rmmod capmod
tc filter add dev eth2 ingress matchall action pass
refused "a tc ingress filter" dev=eth2 path=driver
load_capmod exclusive=1 # it comes after the filter
rmmod capmod
tc qdisc delete dev eth2 clsact

start tcpdump -p -i eth2 -w /dev/null 2>"$tmp/tcpdump"
wait_for grep -q listening "$tmp/tcpdump"
refused "another packet tap" dev=eth2 path=driver
load_capmod exclusive=1 # it does not blind a tap
rmmod capmod
stop

start_xdp pass
in_use "an XDP program"
