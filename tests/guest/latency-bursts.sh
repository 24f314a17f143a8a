# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# qcycles latency times every packet, though GRO holds many at a time.
# lab: --stock
# drivers: virtio_net
# kernels: 6.12
. guest/tool-lib.sh

set_file /proc/sys/net/core/gro_normal_batch 64
run 0 latency eth2 --json --budget 100 --direction in \
	--traffic "lab-traffic --count 2048 --burst 64"
expect_json "packets" '.in | [.packets, .unfinished]' '[2048,0]'
