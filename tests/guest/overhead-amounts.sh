# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# qcycles overhead finds planted instructions, and none where there are none.
# lab: --exact
# drivers: ixgbe
# kernels: 6.1
. guest/tool-lib.sh

overhead() {
	run 0 overhead eth2 --json --repeat 2 --traffic "lab-traffic --count 6400" "$@"
}

whole() {
	jq "$1 | round" "$tmp/out"
}

# expect_measurable WHAT true|false: the debug kernel's costs vary too much for two pairs
# of runs, so there the verdict must only follow from the interval.
expect_measurable() {
	if is_debug_kernel; then
		expect_json "$1: the verdict follows from the interval" \
			'.difference | .measurable == (.low * .high > 0 and (.percent | . * . >= 0.25))' true
	else
		expect_json "$1 is measurable" .difference.measurable "$2"
	fi
}

remember_machine
overhead --module capmod.ko dev=eth2 handler=count
count=$(whole .difference.cycles_per_packet)
overhead --module capmod.ko dev=eth2 handler=spin:1000
expect_cost "spin:1000 over count" $(($(whole .difference.cycles_per_packet) - count)) 1000 20
expect_measurable spin:1000 true

overhead --module nothing.ko kib=4096
expect_measurable "a module that does nothing" false
expect_between "its size" "$(whole .module_bytes)" 4096 65536
expect_near "its memory, in KiB" "$(whole '.kernel_bytes / 1024')" 4096 256
expect_restored "after three runs"
