# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# ixgbe_poll() returns the whole budget while TX work remains: not a count.
# lab: --exact
# drivers: ixgbe
# kernels: one
. guest/lib.sh

# With polls this far apart, more frames complete than one poll may clean.
apart_ms=20
! is_debug_kernel || apart_ms=200
set_file $net/gro_flush_timeout $((apart_ms * 1000000))
set_file $net/napi_defer_hard_irqs 100
set_file $net/queues/tx-0/byte_queue_limits/limit_min 1000000
set_file /proc/sys/net/core/wmem_default 1000000
set_file $net/tx_queue_len 2000 # room for all that is sent between two polls
set_file $debugfs/tracing/events/napi/napi_poll/enable 1

mark
lab-traffic --count 5 --rate 1 &
wait_for has_risen packets 1
lab-send 2000
wait
wait_for has_risen tx.packets 2000
expect_match "a poll that claims its budget" "$(cat $debugfs/tracing/trace)" \
	'eth2 work 64 budget 64'
expect_packets "packets" 5
expect_between "busy polls" "$(rose polls)" 1 5
expect_between "empty polls" "$(rose empty_polls)" 1 any
