# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On a stock driver, a profile names a module's hot function, its queue, its
# callers and its loop, and shows a handler's lock.
# lab: --stock --cpus 2 --file /usr/bin/perf --file /usr/bin/objdump
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

PATH=$PATH:$PWD

insmod plant.ko queue=1 spin=1000000
undo "rmmod plant 2>/dev/null"
run 0 profile eth2 --json --annotate plant_receive -o "$tmp/planted" -- \
	lab-traffic --count 1000
expect_json "the packets" .packets 1000
expect_json "the first function" '.functions[0] | [.function, .module, .lock]' \
	'["plant_receive","plant",null]'
expect_json "its hottest instruction" \
	'.annotation.instructions | max_by(.samples).text | test("^(sub|ja) ")' true
expect_json "what it calls" 'any(.annotation.instructions[]; .text | test("<consume_skb>"))' true
expect_json "the kernel's addresses" '[.annotation.instructions[] | .address, .text |
	select(test("(^|[^0-9a-f])ffff[89a-c][0-9a-f]{7}"))]' '[]'

run 0 profile --input "$tmp/planted" --json --by-queue --callers plant_receive
expect_json "the queue that has it" \
	'[.by_queue[] | select(any(.functions[]; .function == "plant_receive" and .percent > 50)).queues]' \
	'[[1]]'
expect_json "the queues' packets" '[.by_queue[] | select(.cpu).packets] | add' 1000
expect_json "its caller" '.calls.callers[0].function | test("netif_receive_skb")' true
rmmod plant

load_capmod handler=flows-shared
# A flood leaves the debug kernel no CPU for perf, which then loses samples.
set -- --count 200000
! is_debug_kernel || set -- --count 80000 --rate 5000 --burst 64
run 0 profile eth2 --json -- lab-traffic "$@"
expect_json "the lock of flows-shared" \
	'[.functions[] | select(.module == "capmod" and .lock)][0] | [.function, .lock, .cycles_per_packet > 0]' \
	'["cap_run_heavy","_raw_spin_lock",true]'
