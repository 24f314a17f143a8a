# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# A zero-copy AF_XDP ring has its own receive loop, inside the same poll. This reader
# gives no buffer back, so towards the end each poll returns its whole budget.
# lab:
# drivers: ixgbe
# kernels: one
. guest/lib.sh

start_ready lab-xsk 2000
wait_for_link
mark
traffic --count 2000 --queue 0
wait "$pid"
expect "socket" "$(value "$tmp/lab-xsk" received)" 2000
expect_packets "core" 2000
expect "on queue 0" "$(rose packets 0)" 2000
expect_between "busy cycles" "$(rose busy_cycles 0)" 2000 any
