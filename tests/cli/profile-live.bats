# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2154 # common.bash sets root
# qcycles profile on this machine, with real perf and BPF.
# bats file_tags=slow

load common

sender=$root/build/lab/bin/lab-slow-sender
# Work for hundreds of samples. A sender that sleeps may be in none, on an idle machine.
sends=100000

need_perf() {
	perf record --all-cpus --no-buildid -o /dev/null true 2>/dev/null ||
		skip "perf cannot sample all CPUs here"
}

need_bpf() {
	[[ $EUID == 0 && -e /sys/kernel/btf/vmlinux ]] || skip "needs root and BTF"
}

@test "a command's own symbols, and the packets that it sent" {
	need_perf
	unshare --net true || skip "needs a network namespace"
	# shellcheck disable=SC2016 # for the inner shell
	run -0 unshare --net sh -c 'ip link set lo up && exec "$@"' - \
		qcycles profile lo --sent --source counters --hz 5000 --json \
		--callers __x64_sys_sendto -- "$sender" $sends none
	gives '[.packets, .sent, .cycles_per_packet > 0]' "[$sends,true,true]"
	gives '[.symbols[] | select(.module | startswith("libc")).name | test("send")] | any' true
}

@test "an event that cannot be sampled gives way to the timer, and says so" {
	need_perf
	! perf record -e cache-misses --no-buildid -o /dev/null true 2>/dev/null ||
		skip "this machine has counters"
	run -0 qcycles profile --event cache-misses --hz 5000 -- "$sender" $sends none
	[[ $output == *"timer stands in for cache-misses"* && $output == *"interrupts off"* ]]
}

@test "a chosen event is sampled, and a profile with no sample says why" {
	need_perf
	run -0 qcycles profile --event context-switches --json -- "$sender" 500 1
	gives '[.sampler, .unit]' '["event","context-switches"]'
	refuses 3 "no sample on alignment-faults" profile --event alignment-faults -- true
	refuses 2 "no event 'bogus'" profile --event bogus -- true
}

@test "sampling ends before it fills the memory, and the command goes on" {
	need_perf
	unshare --mount true || skip "needs a mount namespace"
	echo 'MemAvailable: 4 kB' >meminfo
	# shellcheck disable=SC2016 # for the inner shell
	run -0 --separate-stderr unshare --mount sh -c 'mount --bind meminfo /proc/meminfo && exec "$@"' - \
		qcycles profile --json -- sh -c 'timeout 2 cksum /dev/zero; touch finished'
	gives '[.notes[] | select(test("ended early|was stopped"))[:20]]' '["Sampling ended early"]'
	[ -e finished ]
}

@test "with many samples lost there are shares, and no cost per packet" {
	need_perf
	unshare --net true || skip "needs a network namespace"
	real=$(command -v perf)
	cat >perf <<-END
		#!/bin/sh
		[ "\$1" != script ] || echo 'perf [000] 1.0: PERF_RECORD_LOST lost 1000000'
		exec $real "\$@"
	END
	chmod +x perf
	# shellcheck disable=SC2016 # for the inner shell
	PATH=$PWD:$PATH run -0 unshare --net sh -c 'ip link set lo up && exec "$@"' - \
		qcycles profile lo --sent --source counters --hz 5000 --json -- "$sender" $sends none
	gives '[.cycles_per_packet, .functions[0].percent > 0, .not_measured.cycles_per_packet[:9]]' \
		'[null,true,"perf lost"]'
}

@test "without perf, it says so" {
	[[ ! -e /usr/sbin/perf ]] || skip "perf is in /usr/sbin, where it is always found"
	PATH=$root run -3 --keep-empty-lines qcycles profile lo
	[[ $output == *"perf is not on the PATH"* ]]
}

@test "a sender that waits a tick between messages is shown as waiting, and where" {
	need_bpf
	run -0 qcycles profile --wait --json -- sh -c "'$sender' 30 tick; exit 7"
	gives '[.places[] | select(.kind == "socket")][0] | [.thread, .call, .ended_by, .at_tick]' \
		'["lab-slow-sender","recvfrom","timer tick",true]'
	gives '[any(.places[]; .kind == "child"), .notes]' '[true,["The command failed, with status 7."]]'
}

@test "a wait that never ends is shown, and its command is stopped" {
	need_bpf
	run -0 qcycles profile --wait --seconds 0.5 --json -- "$sender" 1 50000000
	gives '[.places[] | select(.kind == "timer") | [.count, .ended_by, .at_tick]]' '[[1,null,false]]'
	gives '.notes[0] | test("was stopped")' true
}
