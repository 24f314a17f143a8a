# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# bats file_tags=slow
# The drops of mapped rings, whose owners zero the count each time that they ask.
# shellcheck disable=SC2154 # common.bash sets root
load common
load live
load veth
load stepped

sockets='.ledger_since_start | [.lines[] | select(.place == "packet_socket")]'

enter_with_btf() {
	enter
	[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel has no BTF"
}

send() {
	"${inside[@]}" taskset -c 0 lab-flows feed "$1" >/dev/null
}

# ask NAME PID
ask() {
	local had

	had=$(wc -l <"$1")
	kill -USR1 "$2"
	wait_until has_lines "$1" $((had + 1))
}

# told NAME kept|dropped
told() {
	tail -n 1 "$1" | sed "s/.*$2 \([0-9]*\).*/\1/"
}

# asks_twice VERSION
asks_twice() {
	start ring lab-mapped "$1"
	ring=$!
	begin qcycles top --json --interval 600 eth2
	send 512
	ask ring "$ring"
	send 1024
	ask ring "$ring"
	send 256
	finish
	ask ring "$ring"
	(($(told ring kept) + $(told ring dropped) == 1792))
	gives "$sockets | map(.count, .at_least)" "[$(told ring dropped),false]"
	kill "$ring"
	wait "$ring" || :
}

@test "what a ring's owner is told between two readings is counted" {
	enter_with_btf
	asks_twice 2
	asks_twice 3
}

@test "rings of a fanout group add up, though one is killed and never told" {
	enter_with_btf
	start one lab-mapped 2 fanout
	one=$!
	start two lab-mapped 2 fanout
	two=$!
	begin qcycles top --json --interval 600 eth2
	send 512
	ask one "$one"
	send 512
	kill -9 "$one"
	wait "$one" || :
	ask two "$two"
	finish
	gives "$sockets | sort_by(.closed) | map([.count, .closed, .at_least])" \
		'[[508,false,false],[508,true,false]]'
	gives .ledger_since_start.lost 1016
}

@test "a ring that opens and asks before the next reading does not read as exactly 0" {
	enter_with_btf
	begin qcycles top --json --interval 600 eth2
	start ring lab-mapped 2
	send 512
	ask ring $!
	finish
	gives "$sockets | map(.count == 508 or .at_least)" '[true]'
}

# logged NAME: the latest count in stats.log.
logged() {
	awk -v name="capture.kernel_$1" '$1 == name { n = $NF } END { print n + 0 }' stats.log
}

has_logged() {
	[ -e stats.log ] && (($(logged packets) >= $1))
}

# start_suricata V3: two threads in a fanout group, with small rings and no rules.
start_suricata() {
	cat >suricata.yaml <<-EOF
		%YAML 1.1
		---
		stats: { enabled: yes, interval: 1 }
		outputs: [ { stats: { enabled: yes, filename: stats.log, append: no } } ]
		unix-command: { enabled: no }
		af-packet:
		  - { interface: eth2, threads: 2, cluster-id: 9, cluster-type: cluster_flow,
		      use-mmap: yes, tpacket-v3: $1, ring-size: 64 }
	EOF
	rm -f stats.log
	start log "$root/tests/helpers/suricata" -c suricata.yaml -l . -S /dev/null --af-packet \
		--runmode workers
	suricata=$!
	wait_until grep -q 'Engine started' log
}

# A thread asks when a packet of a later second comes, or when it has been idle.
@test "Suricata's drops are those of its stats.log, with either version of the ring" {
	enter_with_btf
	"$root/tests/helpers/suricata" -V
	for v3 in no yes; do
		start_suricata $v3
		begin qcycles top --json --interval 600 eth2
		for sent in 65536 131072; do
			kill -STOP "$suricata"
			send 65536
			kill -CONT "$suricata"
			wait_until has_logged $sent
		done
		finish
		kill "$suricata"
		wait "$suricata"
		(($(logged drops) > 100000))
		gives "$sockets | [length, (map(.count) | add), any(.at_least)]" \
			"[2,$(logged drops),false]"
		gives .ledger_since_start.lost "$(logged drops)"
	done
}
