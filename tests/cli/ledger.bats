# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bats
# Losses planted on a veth of this machine, in a network namespace.
# shellcheck disable=SC2154 # common.bash sets root
load common
load live
load veth
load stepped

# lose N [PREFIX...]: top's ledger, in $output, while N frames come in.
lose() {
	start steps "${@:2}" qcycles top --json --interval 0.05 eth2
	"${inside[@]}" taskset -c 0 lab-flows feed "$1"
	kill $!
	wait $!
	output=$(tail -n 1 steps | jq .ledger_since_start)
}

# missed NAME PID: of 512, by a lab-reader's own count.
missed() {
	kill "$2"
	wait_until has_lines "$1" 2
	echo $((512 - $(sed -n 's/^kept //p' "$1")))
}

start_tcpdump() {
	start tcpdump tcpdump -i eth2 -B 64 -s 200 -w /dev/null
	reader=$!
	kill -STOP "$reader"
}

sockets='[.lines[] | select(.place == "packet_socket")]'

@test "tcpdump's drops are its own figure, under its name" {
	enter
	[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel has no BTF"
	start_tcpdump
	lose 5120
	kill "$reader"
	kill -CONT "$reader"
	wait "$reader"
	dropped=$(sed -n 's/ packets dropped by kernel$//p' tcpdump)
	((dropped > 0))
	gives "$sockets | map(.process, .pid, .count, .tap)" "[\"tcpdump\",$reader,$dropped,true]"
	gives .lost "$dropped"
}

@test "without BPF, a ring's drops are not measured, and not 0" {
	enter
	start_tcpdump
	lose 5120 setpriv --bounding-set -all
	gives "$sockets | map(.count, (.not_measured.count | test(\"needs root\")))" '[null,true]'
	gives .at_least true
}

@test "two readers that miss the same packets do not double the total" {
	enter
	start one lab-reader packet
	one=$!
	start two lab-reader packet
	two=$!
	lose 512
	lost=$(missed one "$one")
	gives "$sockets | map([.pid, .count]) | sort" \
		"$(jq -c sort <<<"[[$one,$lost],[$two,$(missed two "$two")]]")"
	gives .lost "$lost"
}

@test "the sockets of a fanout group add up" {
	enter
	start one lab-reader fanout
	one=$!
	start two lab-reader fanout
	two=$!
	lose 512
	gives .lost $(($(missed one "$one") + $(missed two "$two") - 512))
}

@test "a tap that loses nothing is listed, and another port's is not" {
	enter
	start mine lab-reader packet
	start other tcpdump -i feed -w /dev/null
	run -0 "${inside[@]}" qcycles top --all -n 1 --interval 0.01 eth2
	[[ $output =~ packet\ socket\ +0\ +0\ +lab-reader && $output != *tcpdump* ]]
}

@test "a module's hook is listed whatever its name, and a packet socket's is not" {
	enter
	mkdir -p proc/net
	printf 'ALL  %-8s %s\n' eth2 tpacket_rcv '' 'packet_rcv_fanout [af_packet]' \
		eth2 'my_packet_rcv [mine]' feed 'other_rcv [mine]' >proc/net/ptype
	run -0 "${inside[@]}" unshare --mount sh -ec '
		mount --bind proc /proc
		exec qcycles top --json -n 1 --interval 0.01 eth2'
	gives '[.ledger_since_start.lines[] | select(.place == "hook") | .name]' '["my_packet_rcv"]'
}

# unknown_protocol [PREFIX]
unknown_protocol() {
	start steps "$@" qcycles top --json --interval 0.05 feed
	"${inside[@]}" lab-send 30
	kill $!
	wait $!
	output=$(tail -n 1 steps | jq .ledger_since_start)
}

@test "two readers that lose packets at different times add up" {
	enter
	start steps qcycles top --json --interval 0.05 eth2
	top=$!
	lost=0
	for reader in one two; do
		start $reader lab-reader packet
		"${inside[@]}" taskset -c 0 lab-flows feed 512
		wait_until has_lines steps $(($(wc -l <steps) + 3))
		lost=$((lost + $(missed $reader $!)))
	done
	kill $top
	wait $top
	output=$(tail -n 1 steps)
	gives .ledger_since_start.lost $lost
}

@test "frames for another host are harmless, and so is an unknown protocol where BPF tells" {
	enter
	lose 512
	gives '[.lost, .harmless, .unexplained]' '[0,512,0]'

	unknown_protocol lab-no-bpf
	gives '[.lost, .harmless, .unexplained]' '[0,0,30]'
	[ -e /sys/kernel/btf/vmlinux ] || skip "the kernel has no BTF"
	unknown_protocol
	gives '[.lost, .harmless, .unexplained]' '[0,30,0]'
}
