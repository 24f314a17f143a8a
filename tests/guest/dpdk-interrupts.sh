# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# The kernel port's interrupts and softirqs stay out of DPDK's figures on the same
# CPU, and a handler that is slow on one packet in 1,000 stays in.
# lab: --exact
# drivers: ixgbe
# kernels: 6.1
. guest/dpdk-lib.sh

# measure COMMAND...
measure() {
	"$@" --compare --seconds 0.2 --json >"$tmp/out" 2>"$tmp/said" || fail "$(cat "$tmp/said")"
}

# row PATH FILTER
row() {
	jq -c ".paths[] | select(.path == \"$1\") | $2 |
		if type == \"number\" then round else . end" "$tmp/out"
}

# agrees WHAT FILTER EXPECTED: within 10%.
agrees() {
	expect_cost "$1" "$(row dpdk "$2")" "$3" $(($3 / 10))
}

# At these rates the debug kernel would leave DPDK nothing of the CPU, where it should
# take about half. Its interrupts are so long that they do disturb a little; the slow
# handler would be 90%.
slower=1 disturbed=0
! is_debug_kernel || slower=50 disturbed=5

start_traffic --port dpdk --rate 200000 --burst 32
measure ./dpdk-cap -l 0-7 --
alone=$(row dpdk .cycles_per_packet) rx=$(row dpdk .stages.rx) p50=$(row dpdk .p50)
handler=$(row dpdk .stages.handler)
expect_near "the offered load" "$(row dpdk .offered_pps)" 200000 4000
expect "drops from before the run" "$(row dpdk .drops)" 0

measure dpdk-cap-slow -- --handler user
agrees "a slow handler" .cycles_per_packet $((alone + 1000))

load_capmod
start_traffic --rate $((210000 / slower)) --burst 61
measure ./dpdk-cap -l 0-7 --
agrees "beside the kernel" .cycles_per_packet "$alone"
agrees "its rx stage" .stages.rx "$rx"
agrees "its handler stage" .stages.handler "$handler"
agrees "its median" .p50 "$p50"
expect_between "its p99" "$(row dpdk .p99)" "$p50" $((2 * p50))

measure dpdk-cap-slow -- --handler user
agrees "a slow handler beside the kernel" .cycles_per_packet $((alone + 1000))
agrees "its handler stage" .stages.handler $((handler + 1000))
expect_between "it is not taken for a disturbance" "$(row dpdk .disturbed_percent)" 0 $disturbed

measure lab-no-bpf ./dpdk-cap --
agrees "without BPF" .cycles_per_packet "$alone"

measure lab-no-bpf dpdk-cap-slow -- --handler user
expect "without BPF, a slow handler has no cost" "$(row dpdk .cycles_per_packet)" null
expect_match "and why" "$(row dpdk .not_measured.cycles_per_packet)" "needs root and BPF"

# Each of DPDK's bursts now comes at the same instant as a short interrupt.
stop
start_traffic --rate $((50000 / slower)) --burst 1
measure ./dpdk-cap --
agrees "with every poll interrupted" .cycles_per_packet "$alone"
