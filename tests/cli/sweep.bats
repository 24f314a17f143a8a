#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What sweep and compare refuse before they change anything.

load common

@test "sweep's lists" {
	refuses 2 "--queues is '1,two'" sweep lo --queues 1,two
	refuses 2 "--ring is '0'" sweep lo --ring 0
	refuses 2 "too many values" sweep lo --queues 1-1000000
	refuses 2 "--queues and --rx-usecs are both lists" sweep lo --queues 1,2 --rx-usecs 0,50
	refuses 2 "--ring and --rx-usecs are both lists" sweep lo --ring 64,128 --rx-usecs 0,50
}

@test "sweep's other options" {
	refuses 2 "unknown handler 'flow'" sweep lo --handler flow
	refuses 2 "dpdk-cap -- --sweep" sweep lo --path dpdk
	refuses 2 "give only one" sweep lo --seconds 1 --traffic true
}

@test "compare's paths" {
	refuses 2 "--paths has 'xdp'" compare lo --paths driver,xdp
	refuses 2 "--paths has 'stack'" compare lo --paths stack
	refuses 2 "--rebind is for the dpdk path" compare lo --paths af_packet --rebind
}

@test "compare's second NIC" {
	refuses 2 "--dpdk-port is for the dpdk path" compare lo --paths capmod --dpdk-port 02:00.0
	refuses 2 "give only one" compare lo --rebind --dpdk-port 02:00.0
	for address in eth3 ../02:00.0 '0000:02:00.0,x=1'; do
		refuses 2 "give a PCI address" compare lo --dpdk-port "$address"
	done
}
