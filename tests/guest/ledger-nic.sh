# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Losses in the NIC and its driver are on their own lines, as the wire counts them.
# lab:
# kernels: 6.1
. guest/ledger-lib.sh

# bnx2 fetches its count once a second.
has_counted() {
	[ $(($(nic "$1") - before)) -ge "$2" ]
}

# overflow PLACE COUNTER WIRE-KEY
overflow() {
	before=$(nic "$2")
	start_top
	traffic --count 12000 --rate 2000000 --flows 1
	lost=$(wire "$3")
	expect_between "$1: planted" "$lost" 100 any
	wait_for has_counted "$2" "$lost"
	stop_top
	expect_ledger "$1" "$lost" "$1:lost:$lost"
	expect "$1: received and unreceived" \
		"$(jq -s 'map(.all.packets + .ledger.unreceived) | add' "$tmp/steps")" 12000
}

if [ "$driver" = virtio_net ]; then
	start_xdp drop
	start_top
	mark
	traffic --count 300
	expect_packets "XDP" 300
	stop_top
	expect_ledger "XDP's drops are harmless" 0 "xdp:harmless:300"
	expect_json "a full ring cannot be seen" '[.at_least, (.unseen | keys)]' '[true,["ring"]]'
	exit
fi

# Nothing tells when bnx2 has fetched the drops of an earlier scenario.
[ "$driver" != bnx2 ] || sleep 1.1
start_top
traffic --count 700 --bad-every 7
stop_top
expect_ledger "bad frames" 100 "wire:lost:100"

load_capmod handler=spin:20000
if [ "$driver" = bnx2 ]; then
	overflow ring rx_fw_discards dropped_ring
else
	overflow nic_buffer rx_missed_errors dropped_fifo
	ethtool -A eth2 autoneg off rx off tx off
	undo "ethtool -A eth2 autoneg on rx on tx on"
	wait_for_link
	overflow ring rx_no_dma_resources dropped_ring
fi
rmmod capmod

# A socket that is not read holds its buffers, so the driver needs new ones.
add_address
start_ready lab-busy-poll
kill -STOP "$pid"
undo "kill -CONT $pid"
insmod fail.ko function=dma_map_page_attrs result=-1 times=3
undo "rmmod fail"
start_top
traffic --count 2000 --size 1000 --flows 1 --dst-ip "$address"
wait_for grep -qx 0 /sys/module/fail/parameters/times
stop_top
expect_json "allocation" '[.lines[] | select(.place == "allocation" and .count > 0) | .kind, .count]' \
	'["failures",3]'
expect_json "which is no loss, beside the socket's" \
	'.lost - ([.lines[] | select(.name == "RcvbufErrors") | .count] | add)' 0
