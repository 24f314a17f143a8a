#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# --sweep's steps and refusals. What it finds on a real TSC is in "make bench".
# shellcheck disable=SC2154 # set by common.bash and by "run"

load common

@test "each step has its lcores, and one too many is left out" {
	run --separate-stderr on_two net_null0 --sweep 2,1,3 --sec 0.05 --handler parse --json
	[ "$status" -le 1 ]
	holds '.axis == "lcores" and [.steps[] | [.value, (.queues | length), .handler]] ==
		[[1, 1, "parse"], [2, 2, "parse"], [3, 0, null]] and .steps[0].runs == 3 and
		(.steps[2].absent | test("at most 2"))' <<<"$output"
	holds "(.findings | length > 0) == ($status == 1)" <<<"$output"
}

@test "without a list it goes up to all lcores, and without perf it says so" {
	run env PATH=/nonexistent "$root/dpdk-cap" --no-pci --no-huge -l "${cpus[0]}" \
		--vdev net_null0 -- --seconds=0.05 --sweep
	[ "$status" -eq 0 ]
	[[ $output == *$'\n1  '*"No finding in what was seen"*"perf is not on the PATH"* ]]
}

@test "refusals" {
	run -2 on net_null0 --sweep 1,x
	[[ $output == "dpdk-cap: --sweep is '1,x'"* ]]
	run -2 on net_null0 --sweep --count 5
	[[ $output == *"makes its own runs"* ]]
	run -2 on net_null0 --sweep --port 7
	[[ $output == "dpdk-cap: no DPDK port '7'"* ]]
	make_pcap --count 1 >once.pcap
	run -3 on net_pcap0,rx_pcap=once.pcap --sweep --seconds 0.05
	[[ $output == *"infinite_rx=1"* ]]
}
