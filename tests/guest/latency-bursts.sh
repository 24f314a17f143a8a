# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# qcycles latency times every packet, though many wait between the driver and the stack.
# lab: --stock
# drivers: virtio_net
# kernels: 6.12
. guest/tool-lib.sh

# The backlog takes one packet for each 64 that the driver gives it.
set_file $net/queues/rx-0/rps_cpus 1
set_file /proc/sys/net/core/dev_weight 1
run 0 latency eth2 --json --budget 100 --direction in \
	--traffic "lab-traffic --count 200 --burst 200 --queue 0"
expect_json "packets" '.in | [.packets, .unfinished]' '[200,0]'
