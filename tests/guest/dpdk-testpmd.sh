# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# top and doctor find testpmd's NIC by its address, and count as the wire does.
# lab: --stock --cpus 2 --file /usr/bin/dpdk-testpmd
# drivers: ixgbe
# kernels: 6.1
# slow: it needs a guest of its own
. guest/lib.sh

pci=0000:02:00.0
export QCYCLES_STATE_DIR="$tmp/state"
mkfifo "$tmp/commands"

has_steps() {
	[ "$(wc -l <"$tmp/steps")" -ge "$1" ]
}

# testpmd OPTION...: with two queues, which it does not poll yet; and top.
testpmd() {
	./dpdk-testpmd -a $pci -- -i --no-flush-rx --rxq 2 --txq 2 --total-num-mbufs 8192 \
		--forward-mode rxonly "$@" <"$tmp/commands" >"$tmp/log" 2>&1 &
	program=$!
	exec 7>"$tmp/commands"
	wait_for is_ready
	: >"$tmp/steps"
	start qcycles top --json --interval 0.3 $pci >"$tmp/steps" 7>&-
	wait_for has_steps 1
}

is_ready() {
	qcycles top --json -n 1 --interval 0.1 $pci 2>/dev/null | jq -e '.ledger.at_least == false' >/dev/null
}

quit() {
	stop
	echo quit >&7
	exec 7>&-
	wait $program
}

lost_at() {
	tail -n 1 "$tmp/steps" |
		jq "[.ledger_since_start.lines[] | select(.place == \"$1\" and .kind == \"lost\").count] | add"
}

packets() {
	jq -s "map($1) | add" "$tmp/steps"
}

settle() {
	wait_for has_steps $(($(wc -l <"$tmp/steps") + 2))
}

expect_match "before it runs" "$(qcycles top $pci 2>&1 || :)" "no DPDK program is running"
expect_match "the kernel's port" "$(qcycles top 0000:01:00.0 2>&1 || :)" "the kernel's eth2"

testpmd --enable-drop-en
traffic --port dpdk --count 5000 --rate 50000
settle
expect "the PMD" "$(tail -n 1 "$tmp/steps" | jq -r .driver)" net_ixgbe
expect_between "full rings" "$(wire dropped_ring)" 1000 any
expect "are the ring's loss" "$(lost_at ring) $(lost_at nic_buffer)" "$(wire dropped_ring) 0"
expect "the packets" "$(packets .all.packets)" "$(wire delivered)"
expect "and no queue's, as they are not mapped" "$(packets '.queues[1].packets // 0')" 0
quit

testpmd
echo 'set stat_qmap rx 0 1 1' >&7
echo start >&7
settle
traffic --port dpdk --count 2000 --bad-every 100
settle
expect "bad frames are the wire's loss" "$(lost_at wire)" 20
expect "a mapped queue" "$(packets '.queues[1].packets // 0')" "$(wire queue_1_delivered)"

echo stop >&7
settle
traffic --port dpdk --count 20000 --rate 100000
settle
expect_between "a full buffer" "$(wire dropped_fifo)" 1000 any
expect "is the NIC's loss" "$(lost_at nic_buffer)" "$(wire dropped_fifo)"
stop

start_traffic --port dpdk --rate 5000 7>&-
expect "doctor" "$(qcycles doctor --json --seconds 1 $pci | jq -r '.findings[0].id')" queue-stalled
quit
