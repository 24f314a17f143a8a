# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# BPF charges the right queue, and a user without rights gets each one's packets.
# lab:
# drivers: bnx2 virtio_net
# kernels: 6.12
. guest/source-lib.sh

estimated=$([ "$driver" = bnx2 ] && echo true || echo false)

insmod plant.ko queue=1 spin=1000000
undo "rmmod plant"
watch --function plant:plant_receive
traffic --count 600
conclude
expect_wire_counts "packets"
expect_json "marked as estimated" .paths[0].packets_estimated "$estimated"
planted=$(figure '.queues[1].stages.handler')
expect_between "queue 1: the whole" "$(figure '.queues[1].cycles_per_packet')" "$planted" any
for queue in 2 3; do
	expect_between "queue $queue: the function, beside $planted" \
		"$(figure ".queues[$queue].stages.handler")" 0 $((planted / 3))
done

as="setpriv --reuid 65534 --regid 65534 --clear-groups"
watch
traffic --count 100
conclude
expect_match "as nobody" "$(cat "$tmp/err")" "counters, as the hooks need root and BPF needs root"
expect_json "its row" '.paths[0] | [.packets, .cycles_per_packet, (.cpus | length)]' '[100,null,4]'
$estimated || expect_wire_counts "its queues"
