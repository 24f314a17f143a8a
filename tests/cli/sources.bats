# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# shellcheck disable=SC2154 # common.bash and veth.bash set root and watcher
# The sources that need no patch, on a veth in a namespace of the test's own.
load common
load veth

teardown() {
	kill "${children[@]}" ${watcher:+"$watcher"} 2>/dev/null || :
}

# Sets inside, which enters it. It has a sysfs of its own.
new_namespace() {
	unshare --net --mount mount -t sysfs none /sys 2>/dev/null ||
		skip "making a network namespace needs root"
	PATH=$root/build/lab/bin:$PATH
	unshare --net --mount sh -c 'mount -t sysfs none /sys && touch made$$ && exec sleep 600' 3>&- &
	children+=($!)
	inside=(nsenter --target $! --net --mount --wd="$PWD")
	timeout 20 sh -c "until [ -e made$! ]; do sleep 0.01; done"
	make_veth
}

need_bpf() {
	[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel has no BTF"
	PATH=$PATH:/usr/sbin bpftool prog >/dev/null || skip "BPF is not permitted here"
}

# measure N OPTION...: leaves in $output the row of N frames.
measure() {
	watch_veth "$PWD" --interval 600 "${@:2}"
	"${inside[@]}" ${cpu:+taskset -c "$cpu"} lab-flows feed "$1"
	end_watch
	output=$(jq '.paths[0]' row)
}

slow_down_queue_2() {
	: >ready
	"${inside[@]}" lab-xdp-slow 2 30000 >ready 3>&- &
	children+=($!)
	timeout 20 sh -c 'until [ -s ready ]; do sleep 0.01; done'
}

drivers_counts() {
	"${inside[@]}" ethtool -S eth2 | sed -n 's/.*rx_queue_._xdp_packets: //p' | jq -cs .
}

@test "BPF is the best source on a stock driver, and has each queue's packets" {
	new_namespace && need_bpf
	measure 20000
	[[ $(<log) == *"bpf"*", as the driver is not patched" ]]
	gives '[.source, .packets, .packets_estimated, .backlog]' '["bpf",20000,false,null]'
	gives '[.queues[].packets]' "$(drivers_counts)"
	gives '[.queues[] | .packets_per_poll | round]' '[1,1,1,1]'
	gives '[.queues[] | .cycles_per_packet > 0 and .probe_cycles_per_packet > 0 and .p99 >= .p50] | all' true
	run -0 qcycles diff --json recording
	gives '.paths[0].queues' "$(jq -c '.paths[0].queues' row)"
}

@test "work that is planted on one queue is charged to that queue" {
	new_namespace && need_bpf
	slow_down_queue_2
	measure 4000
	gives '[.queues[] | .p50 * .ns_per_packet / .cycles_per_packet > 29000]' '[false,false,true,false]'
}

# Three readings, so that one has begun and ended since.
settle() {
	wait_for_snapshots "$PWD" $(($(wc -l <recording) + 2))
}

@test "a queue that comes back does not bring its old counts" {
	new_namespace && need_bpf
	watch_veth "$PWD" --interval 0.02
	"${inside[@]}" lab-flows feed 4000
	settle
	"${inside[@]}" sh -ec 'ethtool -L feed tx 2; ethtool -L eth2 rx 2'
	settle
	"${inside[@]}" ethtool -L eth2 rx 4
	settle
	end_watch
	output=$(jq '.paths[0]' row)
	gives '[.packets, ([.queues[].packets] | add)]' '[4000,4000]'
}

# The sender is on RPS's CPU. On another, the polls interrupt whatever runs there: a
# kernel may not trace them all, and the backlog overflows if that CPU is held up.
@test "RPS's work is in the backlog's line" {
	new_namespace && need_bpf
	"${inside[@]}" sh -c 'echo 1 | tee /sys/class/net/eth2/queues/rx-*/rps_cpus'
	cpu=0 measure 5000
	gives '[.packets, .incomplete, .backlog.packets >= 4900, .backlog.cycles_per_packet > 0]' \
		'[5000,true,true,true]'
}

# measure_until FILTER: leaves in "step" a recording of the first step whose parts fit it, and
# its row in $output. Any port's packets may end a window, so no one burst is sure of one.
measure_until() {
	local at=

	watch_veth "$PWD" --interval 0.1
	for _ in {1..300}; do
		"${inside[@]}" taskset -c 0 lab-flows feed 5000 >/dev/null
		settle
		at=$(qcycles export --json --recording recording |
			jq -s "map(.all.packets > 1000 and any(.parts[]?; $1)) | index(true) // empty")
		[ -z "$at" ] || break
	done
	end_watch
	sed -n "1p;$((at + 2)),$((at + 3))p" recording >step
	output=$(qcycles diff --json step | jq '.paths[0]')
}

# bats test_tags=slow
@test "the stages and the parts each add up to the cost, and are in the report" {
	new_namespace && need_bpf
	measure_until '.name == "driver"'
	gives '[.stages.rx > 0, .stages.stack > 0, .stages.handler]' '[true,true,0]'
	gives '.stages.rx + .stages.stack - .cycles_per_packet | fabs < 0.1' true
	gives '([.parts[] | select(.backlog | not).cycles_per_packet] | add) - .cycles_per_packet |
		fabs < 0.1' true
	gives '["driver", "GRO"] - [.parts[] | select(.cycles_per_packet > 0).name]' '[]'
	gives '[.irq_cycles, (.not_measured.irq_cycles | type)]' '[null,"string"]'
	run -0 qcycles report -o page.html step
	grep -q '<td>GRO' page.html
}

# bats test_tags=slow
@test "an XDP program is a part of the rx stage" {
	new_namespace && need_bpf
	slow_down_queue_2
	measure_until '.name == "XDP" and .cycles_per_packet > 0'
	gives '([.parts[] | select(.name | IN("XDP", "driver")).cycles_per_packet] | add) - .stages.rx |
		fabs < 1' true
}

# bats test_tags=slow
@test "under RPS, the stack's parts are the backlog's" {
	new_namespace && need_bpf
	"${inside[@]}" sh -c 'echo 1 | tee /sys/class/net/eth2/queues/rx-*/rps_cpus'
	measure_until .backlog
	gives '.backlog.stages.rx' 0
	gives '([.parts[] | select(.backlog).cycles_per_packet] | add) - .backlog.cycles_per_packet |
		fabs < 0.1' true
}

@test "a veth that does not poll has packets, and its cycles are the backlog's" {
	new_namespace && need_bpf
	"${inside[@]}" ethtool -K eth2 gro off
	measure 5000
	gives '[.packets, .cycles_per_packet, .backlog.packets >= 5000, .backlog.cycles_per_packet > 0]' \
		'[5000,null,true,true]'
}

@test "NAPI threads are timed with fentry, and without it get no figure" {
	new_namespace && need_bpf
	"${inside[@]}" sh -c 'echo 1 >/sys/class/net/eth2/threaded'
	measure 200
	if [[ $(<log) == *"without fentry"* ]]; then
		gives '[.busy_percent, .queues[].busy_percent] | unique' '[null]'
		gives '[.cycles_per_packet, (.not_measured.cycles_per_packet | test("NAPI threads"))]' '[null,true]'
	else
		gives '.cycles_per_packet > 0' true
	fi
}

@test "another namespace's port of the same index is not counted" {
	new_namespace && need_bpf
	watch_veth "$PWD" --interval 600
	new_namespace
	"${inside[@]}" lab-flows feed 1000
	end_watch
	output=$(tail -n 1 recording)
	gives '[.rx[].busy_cycles, .rx[].empty_cycles, .unattributed.busy_cycles] | add' 0
}

@test "kill -9 leaves nothing in the kernel" {
	new_namespace && need_bpf
	watch_veth "$PWD"
	ids=$(sed -n 's/^prog_id:\s*//p' "/proc/$watcher"/fdinfo/* | jq -cs unique)
	loaded() {
		PATH=$PATH:/usr/sbin bpftool --json prog | jq -e "[.[].id] - ([.[].id] - $ids) != []"
	}
	loaded
	kill -KILL "$watcher"
	for _ in {1..400}; do
		loaded || return 0
		sleep 0.05
	done
	false
}

@test "a port with more queues than the limit is refused, and one at the limit is read" {
	new_namespace
	"${inside[@]}" ip link add wide numrxqueues 1025 type veth peer name wide-peer
	run -2 "${inside[@]}" qcycles record --source counters --seconds 0.01 wide
	[[ $output == *"wide has 1025 receive queues, and the limit is 1024; "* ]]
	"${inside[@]}" ethtool -L wide rx 1024
	"${inside[@]}" qcycles record --source counters --seconds 0.01 wide >recording
	output=$(tail -n 1 recording | jq '.rx | length')
	gives . 1024
}

@test "without rights there are still packets for each queue, and CPU use" {
	new_namespace
	sender=("${inside[@]}")
	inside+=(setpriv --bounding-set=-all)
	watch_veth "$PWD" --interval 0.1
	"${sender[@]}" lab-flows feed 5000
	wait_for_snapshots "$PWD" 4
	end_watch
	[[ $(<log) == *"counters, as the driver is not patched and BPF is not permitted here" ]]
	output=$(jq '.paths[0]' row)
	gives '[.source, .packets, .cycles_per_packet, .not_measured.cycles_per_packet]' \
		'["counters",5000,null,"BPF is not permitted here"]'
	gives '[.queues[].packets]' "$(drivers_counts)"
	gives '[.cpus[].total_ms > 0] | length > 0 and all' true
	run -0 qcycles diff recording
	[[ $output == *"cpu  softirq  busy"* ]]
	run -3 "${inside[@]}" qcycles record --source bpf eth2
	[[ $output == "qcycles: BPF is not permitted here; "* ]]
}

@test "a source or a function that cannot be had is refused" {
	refuses 2 "no source 'ebpf'" record --source ebpf lo
	refuses 2 "only the source bpf" record --source counters --function ip_rcv lo
	refuses 2 "no function 'no_such_function'" record --function no_such_function lo
	refuses 2 "'ip_rcv+4' is not a symbol" record --function ip_rcv+4 lo
}
