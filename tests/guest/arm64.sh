# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On arm64, the documented names hold the counter's ticks, tables lead with
# nanoseconds, and a cost of less than a tick is found. See tests/machines/arm64.
. guest/source-lib.sh

khz=$((1000000 / tick))

ticks_everywhere() {
	expect "debugfs's rate" "$(core tsc_khz)" $khz
	expect "ethtool's rate" "$(nic rx_queue_0_q_cycles_khz)" $khz
	set_level full
	traffic --count 3000
	ethtool -S eth2 >"$tmp/before"
	was=$(nic rx_queue_0_q_cycles)
	traffic --count 20000
	ethtool -S eth2 >"$tmp/after"
	model=$(($(wire elapsed_ns) / 20000))
	expect_cost "ethtool's ticks, in ns" $((($(nic rx_queue_0_q_cycles) - was) * tick / 20000)) \
		$model $((model / 20))
	expect_cost "ethtool's ns" "$(nic rx_queue_0_q_cycles_ns_pkt)" $model $((model / 5))

	watch --source hooks
	traffic --count 20000
	conclude
	expect_cost "JSON's ticks, in ns" "$(figure ".cycles_per_packet * $tick")" $model $((model / 20))
	expect_cost "JSON's ns" "$(figure .ns_per_packet)" $model $((model / 20))
	expect_cost "p50, in ns" "$(figure ".p50 * $tick")" $model $((model / 10))
	expect_json "the machine" '.paths[0].machine | [.cpu, .environment, .exact, .counter_khz]' \
		"[\"Arm Neoverse N1\",\"emulated\",true,$khz]"

	ns=$(jq '.paths[0].ns_per_packet | floor' "$tmp/out")
	run 0 diff "$tmp/open/recording"
	expect_match "the table's headings" "$(cat "$tmp/out")" '^path +packets +drops +ns +ticks +rx'
	expect_match "its cost" "$(cat "$tmp/out")" "^stack +20000 +[-0] +($ns|$((ns + 1)))[.]"
	run 0 diff "$tmp/before" "$tmp/after"
	expect_match "the table of two pastes" "$(cat "$tmp/out")" '^path +packets +drops +ns +ticks +rx'
}

# handler_of HANDLER: sets handler, over single frames, where nothing evens a tick out.
handler_of() {
	load_capmod path=driver handler="$1"
	mark_run
	traffic --count 8200 --burst 1
	expect_packets packets 8200 >/dev/null
	costs
}

less_than_a_tick() {
	set_level poll
	handler_of spin:8
	base=$handler base_cost=$cost
	handler_of spin:28
	expect_cost "20 instructions more: whole" $((cost - base_cost)) 20 8
	expect_cost "20 instructions more: handler" $((handler - base)) 20 12
	rmmod capmod
}

null_port() {
	QCYCLES_STATE_DIR=$tmp/state ./dpdk-cap --no-pci --vdev net_null0 -- --json --count 200000 \
		--handler "$1" >"$tmp/out"
}

# Only the timer's interrupt, and the registers that it finds, can tell.
spinning_reader() {
	start_ready lab-work frames 1 -s
	reader=$pid
	start_traffic --rate 1000
	run 0 top --json --count 1 --interval 0.3 eth2
	stop
	pid=$reader
	stop
	expect_json "a reader that spins" .readers[0].not_measured.ns_per_packet '"it spins while it is idle"'
}

ticks_everywhere
less_than_a_tick
spinning_reader

null_port spin:8
base=$(figure .ns_per_packet)
null_port spin:28
expect_cost "dpdk-cap, 20 instructions more" $(($(figure .ns_per_packet) - base)) 20 2

run 0 check --json --events page-faults
check_says tsc-rate "^ok: $((khz / 1000)) MHz"
check_says tsc-cost '^ok: a timestamp costs [1-9][0-9]? ns'
check_says page-faults '^ok'
check_says kernel-cycles '^ok: .* any port'
