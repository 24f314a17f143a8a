# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# A socket that busy-polls runs the same poll; its empty polls are not charged.
# lab:
# kernels: one
. guest/lib.sh

polled_by_socket() {
	awk '/^TcpExt/ { for (i = 1; i <= NF; i++) if (n++ < NF) at[$i] = i; else v[i] = $i }
		END { print v[at["BusyPollRxPackets"]] }' /proc/net/netstat
}

# The socket polls only when it has nothing to read, so it must keep up.
rate=2000
! is_debug_kernel || rate=200

add_address
start_ready lab-busy-poll
load_capmod
before=$(polled_by_socket)
mark
traffic --count 1000 --rate $rate --flows 1 --dst-ip "$address"
expect_packets "core" "$(wire delivered)"
expect "capmod" "$(capmod packets)" "$(wire delivered)"
expect_between "packets that the socket polled" $(($(polled_by_socket) - before)) 1 1000
expect_between "empty polls" "$(rose empty_polls)" 1000 any
expect_between "busy polls" "$(rose polls)" 1 1000
