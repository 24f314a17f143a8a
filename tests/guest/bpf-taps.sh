# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On a stock driver, top finds taps as they come and go, and keeps no module loaded.
# lab: --stock
# drivers: ixgbe
# kernels: 6.12
. guest/source-lib.sh

latest() {
	tail -n 2 "$tmp/steps" | head -n 1 | jq -e "$1" >/dev/null 2>&1
}

has_part() {
	latest "[.parts[]? | select(.cycles_per_packet > 0).name] | index(\"$1\")"
}

lacks_part() {
	latest ".parts and ([.parts[].name] | index(\"$1\") | not)"
}

start qcycles top --json --interval 0.5 eth2 >"$tmp/steps"
start_traffic --burst 50 --gap 20000
wait_for has_part protocol
wait_for latest '.all.irq_cycles > 0'
echo "ok: the interrupt"

# /proc/net/ptype does not list a hook for one protocol of one device.
insmod plant.ko type=0x0800 locked=1 spin=1000
undo "[ ! -d /sys/module/plant ] || rmmod plant"
wait_for has_part 'plant_receive [plant]'
expect "the module's users" "$(cat /sys/module/plant/refcnt)" 0
rmmod plant
wait_for lacks_part 'plant_receive [plant]'

start tcpdump -i eth2 -w /dev/null 2>/dev/null
wait_for has_part 'tpacket_rcv [kernel]'
echo "ok: a packet socket"
