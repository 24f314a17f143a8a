# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# On a stock driver, dpdk-cap --compare sets capmod's whole poll beside its own.
# lab: --stock --exact
# drivers: ixgbe
# kernels: 6.1
. guest/dpdk-lib.sh

# measure [COMMAND...]: dpdk-cap runs under it.
measure() {
	"$@" ./dpdk-cap -l 0-7 -- --compare --seconds 0.3 --json >"$tmp/out" 2>"$tmp/said" ||
		fail "$(cat "$tmp/said")"
}

capmod_row() {
	jq -c ".paths[] | select(.path == \"capmod\") | $1" "$tmp/out"
}

load_capmod handler=spin:1000
traffic --count 20000
whole=$(($(wire elapsed_ns) / $(wire offered)))

# At this rate the debug kernel would leave DPDK nothing of the CPU.
is_debug_kernel && rate=2000 || rate=100000
start_traffic --rate "$rate" --burst 64
start_traffic --rate 100000 --burst 64 --port dpdk
measure
expect "the row" "$(capmod_row '[.scope, .source, .handler, .incomplete]')" \
	'["path","bpf","spin:1000",false]'
expect_cost "beside the model's clock" "$(capmod_row '.cycles_per_packet | round')" $whole $((whole / 10))
expect_cost "its handler" "$(capmod_row '.stages.handler | round')" 1000 50

measure lab-no-bpf
expect "without BPF" "$(capmod_row '[.scope, .cycles_per_packet, .p50, .ratio_to_dpdk]')" \
	'["handler",null,null,null]'
expect_cost "its handler" "$(capmod_row '.stages.handler | round')" 1000 50
