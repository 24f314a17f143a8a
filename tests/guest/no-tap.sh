# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# With the accounting patch alone a driver counts, and the driver path is refused.
# lab: --no-tap
# drivers: bnx2
# kernels: one
. guest/tool-lib.sh

expect has_tap "$(cat $debugfs/qcycles/eth2/has_tap)" N
mark
traffic --count 2000
expect_packets "counted" 2000
expect_between "their cycles" "$(rose busy_cycles)" 2000 any

remember_machine
! insmod capmod.ko dev=eth2 path=driver 2>/dev/null || fail "path=driver was taken"
expect_match "path=driver" "$(dmesg | tail -n 1)" 'capmod: the driver of eth2 has no tap, .*; '
refused 3 "eth2 has no tap" capture -i eth2 -w "$tmp/file" --path driver

run 0 compare eth2 --paths driver,capmod --repeat 1 --json --traffic "lab-traffic --count 2000"
expect_json "the driver row" \
	'.paths[0] | [.cycles_per_packet, (.not_measured.cycles_per_packet | test("has no tap"))]' \
	'[null,true]'
expect_json "the capmod row" '.paths[1] | [.source, .packets]' '["hooks",2000]'
expect_restored "no tap"
