# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# qcycles-static alone in an empty root, with the capabilities that docs/install.md names.
# lab: --stock --cpus 2 --file qcycles-static
# drivers: ixgbe
# slow: it needs make static, which builds three libraries
. guest/lib.sh

named=bpf,perfmon,syslog,sys_ptrace,dac_read_search

# contained CAPABILITIES ARGUMENT...
contained() {
	capabilities=$1
	shift
	lab-contain "$capabilities" ./qcycles-static "$@" eth2
}

has_split() {
	grep -q '"irq_cycles":[0-9]' "$tmp/steps"
}

# step CAPABILITIES: the first step of top in which a window has split the polls.
step() {
	: >"$tmp/steps"
	lab-contain "$1" ./qcycles-static top --json eth2 >"$tmp/steps" &
	top=$!
	wait_for has_split
	kill $top
	wait $top
	grep -m 1 '"irq_cycles":[0-9]' "$tmp/steps" >"$tmp/step"
}

got() {
	jq -c "$1" "$tmp/step"
}

has_tap='any(.parts[]; .name | test("tpacket_rcv"))'

start_traffic --rate 3000 --burst 8
start tcpdump -qi eth2 -w /dev/null 2>/dev/null

step $named
expect "the cost, and the reader" "$(got '[.source, .all.cycles_per_packet > 0, .readers[0].process]')" \
	'["bpf",true,"tcpdump"]'
expect "the kernel's drops" "$(got 'any(.ledger.lines[]; .place == "stack" and .count > 0)')" true
expect_match "why there are no kprobes" "$(cat "$tmp/step")" perf_event_paranoid
expect_match "with fentry" "$(contained $named top -n 1 --interval 0.1)" 'source: bpf, as'

set_file /proc/sys/kernel/perf_event_paranoid 2
step $named
expect "each tap" "$(got "$has_tap")" true

step bpf,perfmon
expect "with fewer, the cost" "$(got '[.source, .all.cycles_per_packet > 0]')" '["bpf",true]'
expect_match "and why there are no taps" "$(cat "$tmp/step")" CAP_SYSLOG

expect_match doctor "$(contained $named doctor --seconds 0.5)" 'Source: bpf'
expect collect "$(contained $named collect --seconds 0.5 | jq -r '.snapshots[0].source')" bpf
expect record "$(contained $named record --seconds 0.5 | tail -n 1 | jq -r .source)" bpf
expect_match export "$(contained $named export -n 1 --interval 0.5)" '^qcycles_info.*source="bpf"'
