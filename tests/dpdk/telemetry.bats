#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# dpdk-cap through DPDK's own telemetry client.
# shellcheck disable=SC2154 # set by common.bash

load common

launch_two_queues() {
	make_pcap --count 65 >a.pcap
	make_pcap --count 1000 --size 200 >b.pcap
	launch net_pcap0,rx_pcap=a.pcap,rx_pcap=b.pcap --json "$@"
	until_true has_packets 1065
}

@test "the port's and each queue's counters agree with the final row" {
	launch_two_queues --handler parse
	ask /qcycles/stats >port
	ask /qcycles/queue,1 >queue
	finish

	holds '.["/qcycles/stats"] | .port == "net_pcap0" and .handler == "parse" and
		.queues == 2 and .bytes == 65 * 60 + 1000 * 200 and .drops == 0 and
		.stage_rx + .stage_handler == .busy_cycles' <port
	holds '.["/qcycles/queue"] | .queue == 1 and .packets == 1000 and .size_standard == 1000' <queue
	holds "(row.queues[1].cycles_per_packet - $(jq '.[].busy_cycles' queue) / 1000 | fabs) < 0.01" <out
}

# With this handler, the events leave out no poll that was interrupted.
@test "the events come with their packets" {
	launch_two_queues --handler flows-shared --events cpu-clock,major-faults
	ask /qcycles/stats | holds '.["/qcycles/stats"] |
		.event_cpu_clock > 0 and .event_cpu_clock_packets == 1065 and
		.event_major_faults == "not measured: stuck at zero"'
}

@test "its commands are listed beside DPDK's, and a bad queue gets null" {
	launch_two_queues
	ask / | holds '.["/"] | contains(["/qcycles/stats", "/qcycles/queue", "/ethdev/stats"])'
	[ "$(ask /qcycles/queue{,\,2,\,-1,\,x} | jq -c '.[]' | xargs)" = "null null null null" ]
}

@test "clients that ask at once, and through the end, disturb no count" {
	launch_two_queues -o recording
	for client in 1 2; do
		yes /qcycles/stats | head -n 2000 | dpdk-telemetry.py >"client$client" 2>/dev/null &
		clients+=($!)
		until_true grep -q busy_cycles "client$client"
	done
	finish
	wait "${clients[@]}" || :
	holds 'row.packets == 1065' <out
	[ "$(grep -ho '"packets": [0-9]*' client1 client2 | sort -u)" = '"packets": 1065' ]
}
